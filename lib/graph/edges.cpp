#include "graph/edges.hpp"

namespace residua {

EdgeList rows_of(const Graph& graph) {
  EdgeList rows;
  rows.weighted = graph.weighted;
  for_each_edge(graph, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    add_edge(rows, graph.ids[vertex], graph.ids[other], graph.adjacency->weight(entry));
  });
  return rows;
}

Buffer<VertexId> declared_vertices(const Graph& graph) {
  Buffer<VertexId> ids;
  for (const VertexId id : graph.owned_ids()) {
    const VertexId identity = identity_of(graph, id);
    if (identity == id || !graph.find_owned(identity)) ids.push_back(identity);
  }
  return ids;
}

}  // namespace residua
