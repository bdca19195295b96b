#pragma once

#include <cstdint>

#include "graph/graph.hpp"

namespace residua {

// A graph as edges again. Each belongs to its leading end, on that end's home rank.

/// The source leads, or in an undirected graph the lower id.
inline bool leads(GraphKind kind, VertexId end, VertexId other) {
  return kind == GraphKind::undirected ? end < other : !is_target(end);
}

/// Calls `visit(vertex, other, entry)` once for each edge that this rank leads.
template <class Visit>
void for_each_edge(const Graph& graph, const Visit& visit) {
  const Adjacency& rows = *graph.adjacency;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      const LocalId other = rows.columns[entry];
      if (leads(graph.kind, graph.ids[vertex], graph.ids[other])) visit(vertex, other, entry);
    }
  }
}

/// The vertex as the user counts it: both roles in a directed graph are one.
inline VertexId identity_of(const Graph& graph, VertexId id) {
  return graph.kind == GraphKind::directed ? without_role(id) : id;
}

/// The weight is kept if the rows have weights.
inline void add_edge(EdgeList& rows, VertexId leading, VertexId other, double weight) {
  rows.source.push_back(leading);
  rows.target.push_back(without_role(other));
  if (rows.weighted) rows.weight.push_back(weight);
}

/// Rows from which `build_graph` makes the graph again: each edge on one rank, and no isolated vertices.
EdgeList rows_of(const Graph& graph);

/// This rank's vertices as rows declare them: each once, and with its role only in a bipartite graph.
Buffer<VertexId> declared_vertices(const Graph& graph);

}  // namespace residua
