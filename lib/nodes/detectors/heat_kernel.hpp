#pragma once

#include <cstdint>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "nodes/aggregator.hpp"

namespace residua::nodes {

struct HeatOptions {
  /// In units of one over the mean strength. It is cut to `kLongestHeatTime` over the greatest strength, so
  /// that a hub cannot lengthen the work without limit.
  double time = 1;
  /// Vectors to diffuse. With one for each vertex the result is exact, and otherwise its relative standard
  /// error is at most about 1 / sqrt(2 probes).
  std::uint32_t probes = 256;
  RandomKey key{1, "heat"};
  Progress progress = {};
};

inline constexpr double kLongestHeatTime = 500;

/// Collective. The norm of each owned vertex's column of exp(-time L), where L is the graph's Laplacian.
/// It takes at most about 140 products for each probe, and memory for eight probes at a time.
Buffer<double> heat_concentration(const Graph& graph, Aggregator& neighbours, const HeatOptions& options);

}  // namespace residua::nodes
