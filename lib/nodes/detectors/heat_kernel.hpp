#pragma once

#include <cstdint>

#include "core/progress.hpp"
#include "core/random.hpp"
#include "nodes/aggregator.hpp"

namespace residua::nodes {

struct HeatOptions {
  double time = 1;  ///< In units of one over the mean strength.
  /// Vectors to diffuse. With one for each vertex the result is exact, and otherwise its relative standard
  /// error is at most about 1 / sqrt(2 probes).
  std::uint32_t probes = 256;
  RandomKey key{1, "heat"};
  Progress progress = {};
};

/// Collective. The norm of each owned vertex's column of exp(-time L), where L is the graph's Laplacian. It
/// takes memory for eight probes at a time. Unless it is exact, a probe takes at most 13 products up to time
/// 1, whatever the hubs, and beyond that they grow as the root of the time.
Buffer<double> heat_concentration(const Graph& graph, Aggregator& neighbours, const HeatOptions& options);

}  // namespace residua::nodes
