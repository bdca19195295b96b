#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "core/ids.hpp"
#include "graph/string_list.hpp"

namespace residua {

struct NameRecord;

/// A hash of a name that is the same on every machine. Stored graphs depend on it.
std::uint64_t hash_name(std::string_view name, std::uint64_t seed = 0);

/// One rank's names, found by ids that are hashes. A name has from 1 to 65,535 bytes.
class NameTable {
 public:
  /// The entries, in the order they arrived.
  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  [[nodiscard]] const Buffer<VertexId>& ids() const { return ids_; }
  [[nodiscard]] const StringList& names() const { return names_; }

  /// Empty if the id has no entry.
  [[nodiscard]] std::string_view find(VertexId id) const { return name_in(slots_[slot_of(id)]); }

  /// Makes an entry unless the id has one. False if it has one with another name.
  bool insert(VertexId id, std::string_view name);

  /// The same for a parcel's records, with their cache misses overlapped. Returns those that were false.
  std::vector<NameRecord> insert_all(Span<const char> parcel);

 private:
  /// Leads straight to the name, so a lookup costs two cache misses. Free if `id` is 0.
  struct Slot {
    VertexId id = 0;
    std::uint64_t place = 0;  ///< The name's start in `names_.bytes`, and in the low 16 bits its length.
  };

  [[nodiscard]] std::string_view name_in(Slot slot) const {
    return {names_.bytes.data() + (slot.place >> 16), slot.place & 0xFFFF};
  }
  /// A search starts with a cache line, and seldom leaves it.
  static constexpr std::size_t kLineSlots = 4;
  [[nodiscard]] std::size_t first_slot(VertexId id) const { return id & (slots_.size() - kLineSlots); }
  [[nodiscard]] std::size_t slot_of(VertexId id) const {
    std::size_t slot = first_slot(id);
    while (slots_[slot].id != id && slots_[slot].id != 0) slot = (slot + 1) & (slots_.size() - 1);
    return slot;
  }
  void grow();

  Buffer<Slot> slots_ = Buffer<Slot>(16);
  Buffer<VertexId> ids_;
  StringList names_;
};

}  // namespace residua
