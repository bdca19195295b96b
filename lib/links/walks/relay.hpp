#pragma once

#include <cstdint>
#include <optional>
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

  /// The same for vertices that go by other numbers than their local ids, which `numbers` gives. Those of the
  /// owned ones are still the lowest. Nothing is brought for a ghost whose number is `kAbsent`.
  Relay(const Network& network, Span<const LocalId> numbers);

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

  /// Collective. Takes a value for each entry of the last `deliver`, and adds those of other ranks' copies to
  /// the values of this rank's own entries.
  void add_replies(Buffer<double>& values);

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
  std::vector<Buffer<Entry>> outboxes_;         ///< By rank.
  std::vector<Buffer<std::uint32_t>> origins_;  ///< For each entry of those, which own entry it copies.
  std::optional<Exchange> exchange_;
  Buffer<double> replies_;
  Buffer<Entry> own_;
  Buffer<Entry> leaving_;
  Buffer<Entry> delivered_;
};

/// Calls `put(index, place)` for each entry, with its place in a stable order by query, and returns where
/// each query's places are.
template <class Put>
std::vector<Share> group_by_query(Span<const Relay::Entry> entries, std::size_t queries, const Put& put) {
  std::vector<Share> groups(queries);
  for (const Relay::Entry& entry : entries) ++groups[entry.query].last;
  std::uint64_t first = 0;
  for (Share& group : groups) {
    const std::uint64_t count = group.last;
    group = {first, first};
    first += count;
  }
  for (std::size_t index = 0; index < entries.size(); ++index)
    put(index, groups[entries[index].query].last++);
  return groups;
}

}  // namespace residua::links
