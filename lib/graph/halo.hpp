#pragma once

#include <cstddef>

#include "core/exchange.hpp"
#include "graph/graph.hpp"

namespace residua {

/// How many of the graph's ghosts live on each rank.
std::vector<std::uint64_t> ghosts_per_rank(const Graph& graph);

/// Copies values from the owners of vertices to the ranks where they are ghosts.
class Halo {
 public:
  /// Collective. Memory grows with the ghosts.
  explicit Halo(const Graph& graph);

  /// Collective. `values` is by owned vertex, and on return by local id.
  template <class Container>
  void extend(Container& values) const {
    Buffer<typename Container::value_type> replies(requested_.size());
    for (std::size_t request = 0; request < replies.size(); ++request) {
      replies[request] = values[requested_[request]];
    }
    values.resize(owned_ + exchange_.sent());
    exchange_.backward(replies.data(), values.data() + owned_);
  }

 private:
  std::size_t owned_;
  Exchange exchange_;
  Buffer<LocalId> requested_;
};

/// The first position at or after `from` whose id is not less than `id`; quick when it is near.
std::size_t gallop(Span<const VertexId> ids, std::size_t from, VertexId id);

/// Collective. Asks the owners of some vertices where they keep them. `wanted` is grouped by owner as
/// `requests` describes and ascends within each group; `owned` ascends. Returns a position in `owned` for
/// each request that this rank received.
Buffer<LocalId> locate_requests(const Exchange& requests, Span<const VertexId> wanted,
                                Span<const VertexId> owned);

}  // namespace residua
