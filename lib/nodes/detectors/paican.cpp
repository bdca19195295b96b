#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "nodes/detectors/detectors.hpp"
#include "nodes/detectors/partial_anomalies.hpp"
#include "nodes/detectors/points.hpp"
#include "nodes/detectors/reweighted.hpp"
#include "nodes/detectors/spectral_clusters.hpp"

namespace residua::nodes {
namespace {

constexpr int kBlockModelRounds = 10;
constexpr int kMostRounds = 200;
/// The change of the lower bound at which to stop, for each vertex and round.
constexpr double kTolerance = 1e-4;
constexpr int kRoundsPerCheck = 4;
/// Neighbours that all move the whole way at once can swap places for ever.
constexpr double kStepShare = 0.75;

/// Collective. A value is low, usual or high, with the cuts just within a deviation of the mean. They always
/// part the values of a column that has only two.
Levels cut_into_levels(const Communicator& comm, const Matrix& points) {
  constexpr double kCut = 0.999;
  const std::vector<ColumnSummary> columns = summarise_columns(comm, points);
  Levels levels{{points.rows, points.width}};
  std::vector<std::uint64_t> counts(points.width * Levels::kMost);
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t column = 0; column < points.width; ++column) {
      const auto& [mean, deviation, range] = columns[column];
      const double offset = points.row(row)[column] - mean;
      const std::uint8_t level = range == 0 || std::abs(offset) < kCut * deviation ? Levels::kUsual
                                 : offset < 0                                      ? 0
                                                                                   : 2;
      levels.values.row(row)[column] = level;
      ++counts[column * Levels::kMost + level];
    }
  }
  comm.sum_each(counts);
  for (auto first = counts.begin(); first != counts.end(); first += Levels::kMost) {
    const auto used =
        std::count_if(first, first + Levels::kMost, [](std::uint64_t count) { return count > 0; });
    levels.log_chance -= std::log(static_cast<double>(used));
  }
  return levels;
}

Buffer<double> fit(const Graph& graph, Aggregator& neighbours, const Levels& levels, const Options& options) {
  options.progress.status("clustering");
  const Buffer<std::uint32_t> start =
      spectral_clusters(graph, neighbours, options.clusters, RandomKey(options.seed, "paican"));
  PartialAnomalies model(graph, neighbours, levels, start, options.clusters);
  for (int round = 0; round < kBlockModelRounds; ++round) {
    model.maximise();
    model.expect_by_edges(kStepShare);
  }
  double previous = -HUGE_VAL;
  for (int round = 1; round <= kMostRounds; ++round) {
    options.progress.status("clustering", fmt::format("round {}", round));
    const double likelihood = model.maximise();
    const bool checks = round % kRoundsPerCheck == 0;
    const double bound =
        checks ? (likelihood + model.entropy()) / static_cast<double>(graph.counts.vertices) : previous;
    model.expect(kStepShare);
    if (checks && std::abs(bound - previous) < kRoundsPerCheck * kTolerance) break;
    previous = bound;
  }
  return model.log_odds();
}

}  // namespace

Buffer<double> paican(const Problem& problem, const Matrix* reproduction) {
  const Levels levels = cut_into_levels(problem.graph.comm, augmented(problem, reproduction));
  if (!problem.graph.weighted) return fit(problem.graph, problem.neighbours, levels, problem.options);
  const Graph graph = reweighted(problem.graph, {}, false);
  Aggregator neighbours(graph);
  Buffer<double> scores = fit(graph, neighbours, levels, problem.options);
  problem.neighbours.add_products(neighbours.products());
  return scores;
}

}  // namespace residua::nodes
