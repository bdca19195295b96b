#pragma once

#include "graph/attributes.hpp"
#include "graph/graph.hpp"
#include "linalg/low_rank.hpp"
#include "model/groups.hpp"

namespace residua {

/// E[A], in the form that every model here takes: a factor for each vertex and a rate for each pair of
/// groups. In a directed or bipartite graph, sources and targets are never in one group.
using Expectation = LowRank;

/// Collective. The model with these factors whose rates give the graph's weight between every two groups.
Expectation match_group_weights(const Graph& graph, Buffer<double> factor, Groups groups);

/// Collective. The degree model d_i d_j / 2m, with strengths for degrees in a weighted graph. In a directed
/// or bipartite graph it is d_i d_j / m between a source (group 0) and a target (group 1).
Expectation fit_degree_model(const Graph& graph);

/// Collective. The same expectation for every pair: 2m / n^2, or m / (sources * targets).
Expectation fit_uniform_model(const Graph& graph);

/// Collective. The degree-corrected block model d_i d_j M_rs / (vol_r vol_s), which matches every degree and
/// the weight M_rs between every two groups; `Groups` says how they are numbered. Pairs of groups that no
/// edge joins have no entry in the coupling.
Expectation fit_block_model(const Graph& graph, const Categories& categories);

}  // namespace residua
