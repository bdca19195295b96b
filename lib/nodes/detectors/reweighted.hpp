#pragma once

#include <memory>
#include <utility>

#include "graph/graph.hpp"

namespace residua::nodes {

/// The same graph with a new weight for each entry of its adjacency, or with none. An edge's two entries must
/// get the same.
inline Graph reweighted(const Graph& graph, Buffer<double> weights, bool weighted) {
  Graph copy = graph;
  copy.weighted = weighted;
  copy.adjacency = std::make_shared<Adjacency>(
      Adjacency{graph.adjacency->offsets, graph.adjacency->columns, std::move(weights)});
  return copy;
}

}  // namespace residua::nodes
