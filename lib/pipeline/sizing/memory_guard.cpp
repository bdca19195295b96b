#include "pipeline/sizing/memory_guard.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/read_graph.hpp"
#include "pipeline/checkpoints/checkpoint.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"

namespace residua {
namespace {

/// A row takes 16 bytes in memory, and seldom under 3 on disk even if compressed.
constexpr double kLoadedPerStoredByte = 6;

/// The graph that needs the most memory of all with these rows: it has as many vertices as their ids allow.
GraphProfile sparsest_profile(const Job& job, const InputRows& rows) {
  const EdgeList& edges = rows.data.edges;
  const auto total = [&](std::uint64_t count) { return static_cast<double>(job.comm.sum(count)); };
  const double count = total(edges.size());
  const double names = total(rows.data.names.local().size());
  VertexId integer_bits = 0;
  for (const Buffer<VertexId>* ids : {&edges.source, &edges.target, &edges.declared}) {
    for (const VertexId id : *ids) integer_bits |= is_named(id) ? 0 : without_role(id);
  }
  const double possible =
      (static_cast<double>(job.comm.max(integer_bits)) + names) * (rows.kind == GraphKind::bipartite ? 2 : 1);
  GraphProfile graph =
      assumed_profile(std::min(possible, 2 * count + total(edges.declared.size())) + 1, count + 1, rows.kind);
  graph.connected = graph.vertices;
  graph.weighted = edges.weighted;
  graph.names = names;
  return graph;
}

GraphProfile survey_rows(const Job& job, const InputRows& rows) {
  GraphSurvey survey(rows.kind);
  survey.add(rows.data.edges);
  const StringList& names = rows.data.names.local().names();
  survey.add_names(names.size(), names.bytes.size());
  return survey.finish(job.comm);
}

}  // namespace

void MemoryGuard::before_loading(Job& job, const GraphFiles& files) {
  share_.reset();
  work_.narrow_rows = files.read.narrow;
  // A series is held a few snapshots at a time, and how large those are shows only as it runs.
  if (!files.read.time.empty()) return;
  process_bytes_ = static_cast<double>(job.comm.max(bytes_listed("/proc/self/status", "RssAnon:")));
  share_ = tightest_share(
      job.comm, bytes_per_node_ ? std::vector<MemoryLimit>{{*bytes_per_node_, "--memory-limit", "node"}}
                                : find_memory_limits());
  if (!share_) return;
  const auto stored = static_cast<double>(rereadable_bytes(job.comm, files.paths));
  if (kLoadedPerStoredByte * stored / job.comm.size() <= share_->bytes_per_rank()) return;
  job.progress.status("checking that the graph fits in memory");
  judge(job, survey_graph(job.comm, files.paths, files.read));
  share_.reset();
}

void MemoryGuard::after_loading(Job& job, const InputRows& rows) {
  if (!share_ || work_.task == Workload::Task::read) return;
  const double most = estimate_memory(sparsest_profile(job, rows), work_, job.comm.size()).while_saving;
  if (baseline_memory(process_bytes_, job.comm.size(), share_->ranks) + most > share_->bytes_per_rank())
    judge(job, survey_rows(job, rows));
}

void MemoryGuard::judge(const Job& job, const GraphProfile& graph) const {
  const int ranks = job.comm.size();
  const auto need = [&](WhichRank which) {
    const RankMemory memory = estimate_memory(graph, work_, ranks, which);
    return baseline_memory(process_bytes_, ranks, share_->ranks) +
           std::max(memory.peak().bytes, job.checkpoints ? memory.while_saving : 0);
  };
  const double likely = need(WhichRank::busiest) + (share_->ranks - 1) * need(WhichRank::typical);
  // The solve may be in the checkpoint already.
  const Workload certain = job.checkpoints && job.checkpoints->follows_a_run() ? Workload() : work_;
  const double least = share_->ranks * least_memory(graph, certain, ranks);
  const auto allowed = static_cast<double>(share_->bytes);
  if (likely <= allowed && least <= allowed) return;
  const std::string facts =
      fmt::format("{} {}, but {} allows {}", spell_bytes(std::max(likely, least)),
                  ranks == 1 ? "of memory" : fmt::format("for {} of its {} ranks", share_->ranks, ranks),
                  share_->source, spell_bytes(allowed));
  require_input(
      least <= allowed,
      fmt::format("this run cannot fit: it needs {} {}; give it more memory or nodes, which residua "
                  "plan can size",
                  work_.task == Workload::Task::read ? "at least" : "about", facts));
  job.progress.note(fmt::format("this run may not fit: it is expected to need {}", facts));
}

// Another statistic has a solve of its own, and exclusions may leave nothing to solve.
void expect_workload(Job& job, const DetectSettings& settings) {
  const DetectOptions& search = settings.search;
  const bool modelled =
      settings.statistic.name == kDefaultStatistic && settings.exclude.empty() && search.exclude.empty();
  if (job.memory && modelled)
    job.memory->expect({Workload::Task::detect, search.eigenvectors, search.tolerance});
}

void expect_workload(Job& job, const EigsSettings& settings) {
  if (job.memory)
    job.memory->expect({Workload::Task::eigs, settings.solver.count, settings.solver.tolerance});
}

}  // namespace residua
