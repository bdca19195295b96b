#include "pipeline/placement.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "graph/snapshots.hpp"
#include "io/read_graph.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

// A generous figure for one solve.
constexpr double kUsualProducts = 1000;

}  // namespace

Overlap note_overlap(const Job& job, const SavedPartition& saved, const Graph& graph) {
  const Overlap overlap = require_overlap(saved, graph);
  job.progress.note(printable(
      fmt::format("{}: {} partition into {} parts; it has {} of the graph's {} vertices, and {} others",
                  saved.path, method_entry(saved.known.method).name, saved.known.grid.parts(), overlap.shared,
                  overlap.in_graph, overlap.in_partition - overlap.shared)));
  return overlap;
}

Placement::Placement(PlacementSettings settings) : settings_(std::move(settings)) {
  require_ranges(ranges_of(settings_));
}

GraphData Placement::read(Job& job, const GraphFiles& files) {
  const bool wants_own = !settings_.method && (settings_.file.empty() || settings_.file == files.paths[0]);
  if (wants_own && files.paths.size() == 1) {
    if (std::optional<BlockedGraph> blocked = read_blocked_graph(job.comm, files.paths[0], files.read)) {
      stored_ = std::move(blocked->blocks);
      return std::move(blocked->data);
    }
  }
  GraphData data = read_graph(job.comm, files.paths, files.read);
  if (!settings_.file.empty()) saved_ = load_partition(job.comm, settings_.file, data.names);
  if (saved_ && data.edges.timed && data.facts.rows > 0) {
    // One time step may have few of the vertices, so the partition is compared with the whole series.
    const GraphKind kind = data.kind_hint == KindHint::bipartite ? GraphKind::bipartite : files.read.kind;
    EdgeList series = data.edges;
    const Buffer<VertexId> spooled = agree(job.comm, [&] { return vertices_in(data.spool, kind); });
    series.declared.insert(series.declared.end(), spooled.begin(), spooled.end());
    report_.overlap = note_overlap(job, *saved_, build_graph(job.comm, std::move(series), kind));
  }
  return data;
}

void Placement::meet(Job& job, const Graph& graph) {
  if (saved_ && !report_.overlap && graph.counts.edges > 0)
    report_.overlap = note_overlap(job, *saved_, graph);
}

PartitionOptions Placement::options(const Job& job) const {
  PartitionOptions options;
  options.method = report_.method;
  options.grid = report_.grid;
  options.seed = job.seed;
  options.progress = job.progress;
  return options;
}

// A series of unknown length is taken to last as long again as it has so far.
std::optional<Horizon> Placement::horizon(const Job& job) const {
  if (settings_.expected_products > 0) return Horizon{settings_.expected_products, machine_of(job.comm)};
  if (settings_.method) return std::nullopt;
  return Horizon{std::max(kUsualProducts, static_cast<double>(job.products)), machine_of(job.comm)};
}

/// Settles the method and the grid, and starts the keeper unless the hash will do.
void Placement::choose(Job& job, const Graph& graph) {
  std::optional<KnownParts> resumed;
  if (!stored_ && job.comm.size() > 1 && report_.reason.empty()) {
    resumed = load_partition_checkpoint(job, saved_ ? saved_->known.method : settings_.method);
  }
  KnownParts* earlier = stored_ ? &stored_->known : resumed ? &*resumed : saved_ ? &saved_->known : nullptr;
  report_.grid =
      grid_for(job.comm.size(),
               settings_.layout.value_or(earlier != nullptr ? layout_of(earlier->grid) : Layout::two_d));
  const bool first = report_.reason.empty();
  if (earlier != nullptr) {
    report_.method = earlier->method;
    report_.reason = earlier->grid == report_.grid ? "saved"
                                                   : fmt::format("saved for a {} by {} grid",
                                                                 earlier->grid.rows, earlier->grid.columns);
  } else if (settings_.method) {
    report_.method = *settings_.method;
    report_.reason = "asked for";
  } else {
    const Horizon expected = *horizon(job);
    const MethodChoice choice = choose_method(graph, report_.grid, expected.products, expected.machine);
    report_.method = choice.method;
    report_.reason = choice.reason;
  }
  if (job.comm.size() == 1) return;
  const bool hashed = report_.method == PartitionMethod::random;
  if (first || !hashed) {
    job.progress.note(fmt::format("{} partition on a {} by {} grid: {}", method_entry(report_.method).name,
                                  report_.grid.rows, report_.grid.columns, report_.reason));
  }
  if (hashed) return;
  keeper_ = earlier != nullptr ? PartitionKeeper(options(job), stored_ ? *earlier : std::move(*earlier))
                               : PartitionKeeper(options(job));
}

std::optional<Parts> Placement::partition(Job& job, const Graph& graph) {
  if (!keeper_) return std::nullopt;
  Parts parts = keeper_->update(graph, horizon(job));
  const ReuseStep& step = report_.steps.emplace_back(keeper_->last_step());
  report_.zoltan_calls = keeper_->zoltan_calls();
  if (step.action == ReuseAction::remade)
    job.progress.note(
        fmt::format("repartitioned, as the volume had drifted up by {:.0f}%", 100 * step.drift));
  return parts;
}

Block Placement::place(Job& job, const Graph& graph) {
  meet(job, graph);
  if (!keeper_) job.timed("partition", [&] { choose(job, graph); });
  job.progress.status("laying out the matrix");
  if (stored_ && stored_->known.grid == report_.grid) {
    std::optional<Block> block = job.timed("redistribute", [&] { return read_block(*stored_, graph); });
    report_.stored_blocks = block.has_value();
    if (block) job.progress.note("each rank read its stored block; no edge was exchanged");
    if (block) return std::move(*block);
  }
  const std::optional<Parts> parts = job.timed("partition", [&] { return partition(job, graph); });
  if (parts && graph.counts.edges > 0 && keeper_->last_step().action != ReuseAction::kept)
    save_partition_checkpoint(job, keeper_->known());
  return job.timed("redistribute", [&] { return distribute(graph, report_.grid, parts); });
}

}  // namespace residua
