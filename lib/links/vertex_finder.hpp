#pragma once

#include <algorithm>
#include <cstddef>

#include "core/buffer.hpp"
#include "core/ids.hpp"
#include "core/span.hpp"

namespace residua::links {

/// The position of something that is not on this rank.
inline constexpr LocalId kAbsent = ~LocalId{0};

/// Finds ids in a list of distinct ones. Unlike `IdIndex`, it may be asked for ids that the list lacks.
class VertexFinder {
 public:
  explicit VertexFinder(Span<const VertexId> ids);

  /// The id's position in the list, or `kAbsent`.
  LocalId operator()(VertexId id) const {
    if (slots_.empty()) return positions_[std::min<VertexId>(id, positions_.size() - 1)];
    return slots_[slot_of(id)].position;
  }

  /// The same for many ids, with their cache misses overlapped.
  void find_all(Span<const VertexId> ids, Buffer<LocalId>& positions) const;

 private:
  struct Slot {
    VertexId id;
    LocalId position;
  };

  [[nodiscard]] std::size_t first_slot(VertexId id) const { return (id * 0x9e3779b97f4a7c15) >> shift_; }

  /// The slot that holds the id, or the free one where it belongs.
  [[nodiscard]] std::size_t slot_of(VertexId id) const {
    std::size_t slot = first_slot(id);
    while (slots_[slot].id != id && slots_[slot].position != kAbsent) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  Buffer<LocalId> positions_;  ///< By id, where that takes less room than hashing. The last is `kAbsent`.
  Buffer<Slot> slots_;
  int shift_ = 63;
};

}  // namespace residua::links
