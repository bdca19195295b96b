#pragma once

#include "graph/graph.hpp"

namespace residua {

/// Both are 1 in a graph without weights or without edges.
struct EdgeWeights {
  double mean = 1;
  double inflation = 1;  ///< The mean square over the squared mean: how much more a sum varies than a count.
};

/// Collective.
inline EdgeWeights edge_weights(const Graph& graph) {
  if (!graph.weighted || graph.counts.edges == 0) return {};
  const auto entries = static_cast<double>(2 * graph.counts.edges);
  double sum = 0;
  for (const double weight : graph.adjacency->weights) sum += weight;
  const double mean = graph.comm.sum(sum) / entries;
  double squares = 0;
  for (const double weight : graph.adjacency->weights) squares += (weight / mean) * (weight / mean);
  return {mean, graph.comm.sum(squares) / entries};
}

}  // namespace residua
