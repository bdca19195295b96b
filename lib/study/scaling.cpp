#include "study/scaling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>

#include "core/error.hpp"
#include "core/team.hpp"
#include "io/read_graph.hpp"
#include "pipeline/eigs.hpp"
#include "study/product_timer.hpp"
#include "study/ranges.hpp"

namespace residua {
namespace {

/// Collective. Runs `work` on the first `count` ranks. The rest wait without using their cores.
template <class Work>
void on_first_ranks(const Communicator& comm, int count, const Work& work) {
  const bool works = comm.rank() < count;
  const Team team(comm, works ? 0 : 1);
  team.run([&] {
    if (works) work(team.comm());
  });
}

std::vector<int> rank_counts(const Communicator& comm, std::vector<int> counts) {
  for (const int count : counts) {
    require_input(
        count <= comm.size(),
        fmt::format(
            "--ranks asks for {} ranks and the job has {}; launch it on more, or model them with --parts",
            count, comm.size()));
  }
  if (!counts.empty()) return counts;
  for (int count = 1; count < comm.size(); count *= 2) counts.push_back(count);
  counts.push_back(comm.size());
  return counts;
}

/// Collective. A point with its exact counts.
ScalingPoint count_point(const Job& job, const Graph& graph, const ScalingSettings& settings, int parts,
                         LayoutCost& cost) {
  PartitionOptions options;
  options.method = settings.method;
  options.grid = grid_for(parts, settings.layout);
  options.seed = job.seed;
  cost = layout_cost(graph, options.grid, partition_graph(graph, options));
  ScalingPoint point;
  point.setup = fmt::format("{} {} k={}", method_entry(settings.method).name, name_of(settings.layout),
                            settings.eigenpairs);
  point.ranks = parts;
  point.vertices = graph.counts.vertices;
  point.edges = graph.counts.edges;
  point.volume = cost.volume;
  point.max_messages = cost.max_messages;
  return point;
}

double phase_seconds(const Costs& costs, const std::string& phase) {
  return std::find_if(costs.seconds.begin(), costs.seconds.end(),
                      [&](const auto& each) { return each.first == phase; })
      ->second;
}

/// Collective on `job`, which has the ranks to be timed.
ScalingPoint measure_point(Job& job, const ScalingSettings& settings, ScalingKind kind) {
  StudyGraph source = settings.graph;
  if (kind == ScalingKind::weak) {
    source.files.paths.clear();
    source.generator.scale += static_cast<unsigned>(std::lround(std::log2(job.comm.size())));
  }
  const InputRows rows = study_rows(job, source);
  LayoutCost cost;
  ScalingPoint point =
      count_point(job, build_graph(job.comm, rows.data.edges, rows.kind), settings, job.comm.size(), cost);
  point.kind = kind;
  point.oversubscribed = oversubscribed(job.comm);
  EigsSettings eigs;
  eigs.solver.count = settings.eigenpairs;
  std::vector<double> totals;
  std::vector<double> per_product;
  // The first run warms up.
  for (std::size_t repeat = 0; repeat <= settings.repeats; ++repeat) {
    Job run(job.comm);
    run.seed = job.seed;
    run.placement = std::make_shared<Placement>(PlacementSettings{settings.method, "", settings.layout});
    InputRows copy = rows;
    const double seconds = seconds_of(job.comm, [&] { run_eigs(run, std::move(copy), eigs); });
    job.products += run.products;
    point.products = static_cast<double>(run.products);
    if (repeat == 0) continue;
    totals.push_back(seconds);
    per_product.push_back(phase_seconds(run.costs(), "solve") / std::max(point.products, 1.0));
  }
  point.seconds = mean_duration_of(totals);
  point.seconds_per_product = mean_of(per_product).value;
  return point;
}

void add_measured_points(Job& job, const ScalingSettings& settings, ScalingResult& result) {
  for (const ScalingKind kind : settings.kinds) {
    for (const int ranks : rank_counts(job.comm, settings.ranks)) {
      job.progress.status("scaling", fmt::format("on {} ranks", ranks));
      on_first_ranks(job.comm, ranks, [&](const Communicator& some) {
        Job part(some);
        part.seed = job.seed;
        result.points.push_back(measure_point(part, settings, kind));
        job.products += part.products;
      });
    }
  }
}

void add_modelled_points(Job& job, const ScalingSettings& settings, ScalingResult& result) {
  InputRows rows = study_rows(job, settings.graph);
  const Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  result.machine = study_machine(graph, settings.machine);
  for (const int parts : settings.parts) {
    LayoutCost cost;
    ScalingPoint& point = result.points.emplace_back(count_point(job, graph, settings, parts, cost));
    point.measured = false;
    point.seconds_per_product = result.machine->model.product_seconds(cost);
  }
}

/// Equal for points that may be compared.
auto series_of(const ScalingPoint& point) {
  const bool strong = point.kind == ScalingKind::strong;
  return std::tuple(!point.measured, point.kind, point.setup, strong ? point.vertices : 0,
                    strong ? point.edges : 0);
}

}  // namespace

void compare_points(std::vector<ScalingPoint>& points) {
  std::stable_sort(points.begin(), points.end(), [](const ScalingPoint& a, const ScalingPoint& b) {
    return std::pair(series_of(a), a.ranks) < std::pair(series_of(b), b.ranks);
  });
  const auto rate = [](const ScalingPoint& point) {
    return static_cast<double>(point.edges) / point.seconds_per_product;
  };
  const ScalingPoint* first = nullptr;
  for (ScalingPoint& point : points) {
    if (first == nullptr || series_of(*first) != series_of(point)) first = &point;
    point.speedup = rate(point) / rate(*first);
    point.efficiency = point.speedup * first->ranks / point.ranks;
  }
}

ScalingResult run_scaling(Job& job, const ScalingSettings& settings) {
  require_ranges(ranges_of(settings));
  const std::vector<std::string>& paths = settings.graph.files.paths;
  require_input(
      can_read_again(job.comm, paths),
      "study scaling reads its graph once for each rank count; give a file, not standard input or a pipe");
  ScalingResult result;
  for (const std::string& path : settings.gather) {
    const std::vector<ScalingPoint> points = read_scaling_points(job.comm, path);
    result.points.insert(result.points.end(), points.begin(), points.end());
  }
  if (settings.gather.empty()) job.timed("solve", [&] { add_measured_points(job, settings, result); });
  if (!settings.parts.empty()) add_modelled_points(job, settings, result);
  compare_points(result.points);
  return result;
}

}  // namespace residua
