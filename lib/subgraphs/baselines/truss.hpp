#pragma once

#include <cstdint>

#include "subgraphs/baselines/baselines.hpp"

namespace residua {

/// Collective. The largest k for which a graph with edges has a k-truss, and that truss's vertices. It is
/// known to have one for `least_order`. Edges are peeled in rounds, by the triangles that they have left.
DenseSet innermost_truss(const Graph& graph, std::uint32_t least_order);

}  // namespace residua
