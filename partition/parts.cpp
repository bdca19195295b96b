#include "partition/parts.hpp"

#include <algorithm>

#include "graph/halo.hpp"

namespace residua {

Parts hashed_parts(Span<const VertexId> ids, int parts) {
  Parts result(ids.size());
  std::transform(ids.begin(), ids.end(), result.begin(),
                 [&](VertexId id) { return static_cast<std::uint32_t>(home_rank(id, parts)); });
  return result;
}

Parts with_ghosts(const Graph& graph, Parts parts) {
  Halo(graph).extend(parts);
  return parts;
}

Graph sample_edges(const Graph& graph, double fraction, std::uint64_t seed) {
  const RandomKey key(seed, "edge sample");
  Adjacency kept;
  kept.offsets.reserve(std::size_t{graph.owned()} + 1);
  kept.columns.reserve(graph.adjacency->columns.size());
  std::uint64_t connected = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (const LocalId neighbour : graph.neighbours(vertex)) {
      const auto [low, high] = std::minmax(graph.ids[vertex], graph.ids[neighbour]);
      if (key.branch(low).stream(high).uniform() < fraction) kept.columns.push_back(neighbour);
    }
    connected += kept.columns.size() > kept.offsets.back() ? 1 : 0;
    kept.offsets.push_back(kept.columns.size());
  }
  GraphCounts counts = graph.counts;
  counts.edges = graph.comm.sum<std::uint64_t>(kept.columns.size()) / 2;
  counts.connected = graph.comm.sum(connected);
  return {graph.comm, graph.kind, false, counts, graph.ids, std::make_shared<Adjacency>(std::move(kept))};
}

}  // namespace residua
