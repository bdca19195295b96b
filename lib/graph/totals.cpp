#include "graph/totals.hpp"

#include <algorithm>

namespace residua {

double volume_of(const Graph& graph) {
  double volume = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) volume += graph.strength(vertex);
  return graph.comm.sum(volume);
}

RoleCounts count_roles(const Communicator& comm, Span<const VertexId> vertices) {
  const auto targets = static_cast<std::uint64_t>(std::count_if(vertices.begin(), vertices.end(), is_target));
  return {comm.sum(vertices.size() - targets), comm.sum(targets)};
}

}  // namespace residua
