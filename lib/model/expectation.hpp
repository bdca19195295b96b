#pragma once

#include "graph/graph.hpp"
#include "linalg/low_rank.hpp"

namespace residua {

/// E[A], in the form that every model here takes: a factor for each vertex and a rate for each pair of
/// groups. In a directed or bipartite graph, sources and targets are never in one group.
using Expectation = LowRank;

/// Collective. The degree model d_i d_j / 2m, with strengths for degrees in a weighted graph. In a directed
/// or bipartite graph it is d_i d_j / m between a source (group 0) and a target (group 1).
Expectation fit_degree_model(const Graph& graph);

}  // namespace residua
