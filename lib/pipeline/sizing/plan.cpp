#include "pipeline/sizing/plan.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <thread>

#include "core/error.hpp"
#include "core/memory_limits.hpp"
#include "io/read_graph.hpp"
#include "pipeline/ranges.hpp"
#include "pipeline/sizing/series_survey.hpp"

namespace residua {
namespace {

constexpr double kHeadroom = 1.25;
constexpr double kBatchSystemBytes = 256 << 20;
/// With fewer, a rank spends more time on messages than on edges.
constexpr double kLeastEdgesPerRank = 1 << 18;
constexpr int kMostRanksPerNode = 256;

GraphProfile profile_of_size(const GraphSize& size, const ReadOptions& read) {
  require_input(size.vertices && size.edges,
                "plan needs a graph, or both --vertices and --edges, as in: residua plan edges.csv");
  const auto vertices = static_cast<double>(*size.vertices);
  const auto edges = static_cast<double>(*size.edges);
  require_input(edges <= vertices * (vertices - 1) / (read.kind == GraphKind::directed ? 1 : 2),
                fmt::format("{} vertices cannot have {} edges; check --vertices and --edges", *size.vertices,
                            *size.edges));
  require_input(size.largest_degree < *size.vertices && size.largest_degree <= *size.edges,
                "--max-degree must be less than --vertices, and at most --edges");
  GraphProfile graph = assumed_profile(vertices, edges, read.kind);
  graph.weighted = !read.weight.empty();
  graph.largest_degree = static_cast<double>(size.largest_degree);
  if (size.name_bytes == 0) return graph;
  graph.names = vertices;
  graph.name_bytes = static_cast<double>(size.name_bytes);
  graph.largest_id |= kNamedBit;
  return graph;
}

GraphProfile profile_of_files(Job& job, const GraphFiles& files) {
  GraphProfile graph = job.timed("load", [&] { return survey_graph(job.comm, files.paths, files.read); });
  require_input(graph.edges > 0, files.paths[0] + ": the graph has no edges, so there is no job to size");
  return graph;
}

/// Collective. The graph that the job solves. For a series, it gives `settings.work` the rest.
GraphProfile profile_of(Job& job, const GraphFiles& files, const GraphSize& size, PlanSettings& settings) {
  const bool sized = files.paths.empty();
  require_input(sized || (!size.vertices && !size.edges && size.largest_degree + size.name_bytes == 0),
                "plan measures the graph that it is given; drop the graph, or the flags that give its size");
  job.progress.status("surveying the graph");
  if (files.read.time.empty())
    return sized ? profile_of_size(size, files.read) : profile_of_files(job, files);
  if (settings.work.task != Workload::Task::detect) settings.time.history = 0;
  FullestStep step = sized ? assume_series(job.comm, profile_of_size(size, files.read), settings.time)
                           : survey_series(job, files, settings.time);
  require_input(step.window.edges > 0,
                "the fullest step has only loops or weightless rows, so there is no job to size");
  // A sum of snapshots has weights.
  step.window.weighted = step.window.weighted || step.shape.summed;
  settings.work.series = std::move(step.shape);
  return step.window;
}

/// Not a process's own limits, which say nothing of a node.
double memory_of_this_node() {
  double bytes = std::numeric_limits<double>::infinity();
  for (const MemoryLimit& limit : find_memory_limits()) {
    if (!limit.pool.empty()) bytes = std::min(bytes, static_cast<double>(limit.bytes));
  }
  return bytes;
}

class Planner {
 public:
  Planner(GraphProfile graph, const PlanSettings& settings, double process_bytes, double node_bytes)
      : graph_(std::move(graph)),
        settings_(settings),
        process_bytes_(process_bytes),
        node_bytes_(node_bytes) {}

  /// On as few nodes as they fit.
  [[nodiscard]] Plan place(int ranks, int most_per_node) const {
    for (int per_node = std::min(ranks, most_per_node);; --per_node) {
      Plan plan = on_nodes(ranks, (ranks + per_node - 1) / per_node);
      if (plan.obstacle.empty() || per_node == 1) return plan;
    }
  }

  /// Half of each node's cores are left idle only if that more than halves the nodes, as beside a large hub.
  [[nodiscard]] Plan choose(int cores) const {
    const int useful = static_cast<int>(std::clamp<double>(graph_.edges / kLeastEdgesPerRank, 1, cores));
    std::optional<Plan> best;
    for (int per_node = useful; per_node > 0; per_node /= 2) {
      const std::optional<Plan> plan = fewest_nodes(per_node);
      if (plan && (!best || plan->nodes * best->ranks_per_node < best->nodes * per_node)) best = plan;
    }
    require_input(
        best.has_value(),
        fmt::format("the job fits on no number of nodes with {}: even on {} of them, {}",
                    spell_bytes(node_bytes_), kMostParts, on_nodes(kMostParts, kMostParts).obstacle));
    return *best;
  }

 private:
  [[nodiscard]] std::optional<Plan> fewest_nodes(int per_node) const {
    for (int nodes = 1; nodes <= kMostParts / per_node; nodes += 1 + nodes / 256) {
      // In a long and thin grid each rank would exchange with most others.
      const Grid grid = grid_for(nodes * per_node);
      if (nodes > 1 && grid.rows > 4 * std::max(grid.columns, 2)) continue;
      Plan plan = on_nodes(nodes * per_node, nodes);
      if (plan.obstacle.empty()) return plan;
    }
    return std::nullopt;
  }

  [[nodiscard]] Plan on_nodes(int ranks, int nodes) const {
    Plan plan{graph_, settings_.work, ranks, nodes, (ranks + nodes - 1) / nodes, node_bytes_};
    plan.work.partitions = ranks > 1 && settings_.partitions.value_or(nodes > 1);
    plan.baseline_bytes = baseline_memory(process_bytes_, ranks, plan.ranks_per_node);
    plan.busiest = estimate_memory(graph_, plan.work, ranks);
    const double typical = estimate_memory(graph_, plan.work, ranks, WhichRank::typical).while_saving;
    plan.bytes_per_node = plan.ranks_per_node * plan.baseline_bytes + plan.busiest.while_saving +
                          (plan.ranks_per_node - 1) * typical;
    if (plan.busiest.local_vertices > std::numeric_limits<LocalId>::max()) {
      plan.obstacle =
          "a rank would name more than 2^32 vertices, its own and their neighbours; use more ranks";
    } else if (kHeadroom * plan.bytes_per_node > node_bytes_) {
      plan.obstacle = fmt::format(
          "the busiest node needs {}, and a quarter more to be safe; use more ranks, or nodes "
          "with more --node-memory",
          spell_bytes(plan.bytes_per_node));
    }
    return plan;
  }

  GraphProfile graph_;
  const PlanSettings& settings_;
  double process_bytes_;
  double node_bytes_;
};

}  // namespace

double Plan::bytes_to_request() const {
  const double on_retry = bytes_per_node + ranks_per_node * (busiest.on_retry - busiest.while_saving);
  return std::min(node_bytes, std::max(kHeadroom * bytes_per_node, on_retry) + kBatchSystemBytes);
}

Plan run_plan(Job& job, const GraphFiles& files, const GraphSize& size, const PlanSettings& settings) {
  require_ranges(ranges_of(size) + ranges_of(settings));
  const auto process_bytes = static_cast<double>(job.comm.max(bytes_listed("/proc/self/status", "VmRSS:")));
  const double node_bytes =
      settings.node_bytes ? static_cast<double>(*settings.node_bytes) : job.comm.min(memory_of_this_node());
  PlanSettings complete = settings;
  GraphProfile graph = profile_of(job, files, size, complete);
  const Planner planner(std::move(graph), complete, process_bytes, node_bytes);
  if (settings.ranks)
    return planner.place(narrow<int>(*settings.ranks),
                         narrow<int>(settings.node_cores.value_or(kMostRanksPerNode)));
  const std::size_t cores = job.comm.min(std::max(std::thread::hardware_concurrency(), 1U));
  return planner.choose(narrow<int>(settings.node_cores.value_or(cores)));
}

}  // namespace residua
