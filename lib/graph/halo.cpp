#include "graph/halo.hpp"

#include <algorithm>

namespace residua {

std::size_t gallop(Span<const VertexId> ids, std::size_t from, VertexId id) {
  std::size_t step = 1;
  while (from + step <= ids.size() && ids[from + step - 1] < id) {
    from += step;
    step *= 2;
  }
  const VertexId* last = ids.begin() + std::min(from + step - 1, ids.size());
  return static_cast<std::size_t>(std::lower_bound(ids.begin() + from, last, id) - ids.begin());
}

std::vector<std::uint64_t> ghosts_per_rank(const Graph& graph) {
  std::vector<std::uint64_t> counts(static_cast<std::size_t>(graph.comm.size()));
  for (const VertexId id : graph.ghost_ids())
    ++counts[static_cast<std::size_t>(home_rank(id, graph.comm.size()))];
  return counts;
}

Halo::Halo(const Graph& graph)
    : owned_(graph.owned()),
      exchange_(graph.comm, ghosts_per_rank(graph)),
      requested_(locate_requests(exchange_, graph.ghost_ids(), graph.owned_ids())) {}

Buffer<LocalId> locate_requests(const Exchange& requests, Span<const VertexId> wanted,
                                Span<const VertexId> owned) {
  Buffer<VertexId> asked(requests.received());
  requests.forward(wanted.data(), asked.data());
  Buffer<LocalId> positions(asked.size());
  const std::vector<std::uint64_t>& starts = requests.receive_starts();
  for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
    std::size_t from = 0;
    for (std::size_t request = starts[rank]; request < starts[rank + 1]; ++request) {
      from = gallop(owned, from, asked[request]);
      positions[request] = static_cast<LocalId>(from++);
    }
  }
  return positions;
}

}  // namespace residua
