#pragma once

#include <cstdint>

#include "core/random.hpp"
#include "nodes/aggregator.hpp"

namespace residua::nodes {

/// Collective. A rough cluster below `count` for each owned vertex of an unweighted graph, to start a fit
/// from: k-means on the directions of the vertices in the leading eigenvectors of the regularised adjacency
/// matrix. Unlike the eigensolver, it takes the same fixed steps on any number of ranks.
Buffer<std::uint32_t> spectral_clusters(const Graph& graph, Aggregator& neighbours, std::uint32_t count,
                                        RandomKey key);

}  // namespace residua::nodes
