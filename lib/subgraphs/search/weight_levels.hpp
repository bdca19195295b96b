#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"
#include "graph/halo.hpp"
#include "model/expectation.hpp"

namespace residua {

/// The highest level that an edge of the graph can have.
std::uint32_t top_level(const Graph& graph);

/// Collective. A level for each entry of the adjacency. Level j or more means that the edge is among the
/// heaviest 2^-j of the edges about as likely as it, both as it stands and after allowing for ends whose
/// edges are all heavy. Only the order of weights counts, so neither their unit nor their tail matters.
/// `pattern` is the expectation of the graph without its weights.
Buffer<double> weight_levels(const Graph& graph, const Halo& halo, const Expectation& pattern);

}  // namespace residua
