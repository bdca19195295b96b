#pragma once

#include <cstdint>
#include <vector>

#include "core/exchange.hpp"
#include "graph/graph.hpp"

namespace residua {

/// Vertices that choose their moves at the same time, with the nets they are pins of.
struct Batch {
  static constexpr std::size_t kLookAhead = 24;

  struct Member {
    LocalId vertex;
    LocalId degree;
    std::uint32_t key;  ///< Random bits that follow from its id.
  };

  Buffer<Member> members;
  /// Each member's own net and then its neighbours', and `kLookAhead` of padding. A net on another rank is
  /// numbered from `owned()` on, by its place among those that `exchange` sends for.
  Buffer<LocalId> nets;
  Exchange exchange;
  Buffer<LocalId> requested;  ///< The owned nets that other ranks' members are pins of.
};

/// Collective. Deals the vertices that may move into `count` batches, by a hash of their ids. Isolated
/// vertices gain nothing by moving, and the largest hubs would need too many nets at once.
std::vector<Batch> make_batches(const Graph& graph, std::size_t count, RandomKey key,
                                const Buffer<std::uint8_t>* movable);

}  // namespace residua
