#pragma once

#include <cstddef>
#include <cstdint>
#include <initializer_list>

#include "core/buffer.hpp"
#include "core/ids.hpp"
#include "core/span.hpp"

namespace residua {

/// Numbers the distinct ids in some lists. Memory follows the lists: ids that are dense enough index a table
/// directly, and others are hashed.
class IdIndex {
 public:
  explicit IdIndex(std::initializer_list<Span<const VertexId>> lists);

  /// The distinct ids, ascending.
  [[nodiscard]] Buffer<VertexId> distinct() const;

  /// Gives `ids[i]` the number i. Each must be in the lists.
  void number(Span<const VertexId> ids);

  /// The number given to an id.
  LocalId operator[](VertexId id) const { return hashed_ ? slots_[find(id)].number : numbers_[id]; }

  /// Inlined by force: GCC takes a function that only prefetches for one that does nothing, and drops it.
  [[gnu::always_inline]] void prefetch(VertexId id) const {
    __builtin_prefetch(hashed_ ? static_cast<const void*>(&slots_[first_slot(id)]) : &numbers_[id]);
  }

 private:
  struct Slot {
    VertexId id;
    LocalId number;
    bool used;
  };

  [[nodiscard]] std::size_t first_slot(VertexId id) const {
    return (mix_bits(id) * 0x9e3779b97f4a7c15) >> shift_;
  }

  /// The slot that holds the id, or the free one where it belongs.
  [[nodiscard]] std::size_t find(VertexId id) const {
    std::size_t slot = first_slot(id);
    while (slots_[slot].used && slots_[slot].id != id) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }

  void insert_hashed(Span<const VertexId> ids);
  void resize_slots(int bits);

  bool hashed_ = false;
  std::size_t count_ = 0;
  Buffer<std::uint64_t> present_;
  Buffer<LocalId> numbers_;
  Buffer<Slot> slots_;
  int shift_ = 0;
};

}  // namespace residua
