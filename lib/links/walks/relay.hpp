#pragma once

#include <cstdint>
#include <vector>

#include "links/network.hpp"

namespace residua::links {

/// Takes values at a few owned vertices to the ranks that own a neighbour of theirs, and to no others. It is
/// a `Halo` whose cost follows the values sent, not the graph.
class Relay {
 public:
  struct Entry {
    LocalId vertex;  ///< A local id of the rank that has the entry.
    std::uint32_t query;
    double value;
  };

  /// Collective. Memory grows with the ghosts.
  explicit Relay(const Network& network);

  /// Ignores `kAbsent`.
  void post(LocalId vertex, std::uint32_t query, double value) {
    if (vertex == kAbsent) return;
    // Field by field: a whole entry would be read back from narrower stores, which stalls.
    Entry& entry = own_.emplace_back();
    entry.vertex = vertex;
    entry.query = query;
    entry.value = value;
  }

  /// Collective. What was posted since the last call, for this rank's own vertices and then for its ghosts.
  /// It lasts until the next call.
  Span<const Entry> deliver();

 private:
  /// Where an owned vertex is a ghost.
  struct Copy {
    std::uint32_t rank;
    LocalId vertex;
  };

  void fill_outboxes();

  Communicator comm_;
  Buffer<std::uint64_t> first_copy_;  ///< By owned vertex, and one more.
  Buffer<Copy> copies_;
  std::vector<Buffer<Entry>> outboxes_;  ///< By rank.
  Buffer<Entry> own_;
  Buffer<Entry> leaving_;
  Buffer<Entry> delivered_;
};

}  // namespace residua::links
