#include "graph/name_table.hpp"

#include <array>
#include <utility>

#include "graph/name_batch.hpp"

namespace residua {

std::uint64_t hash_name(std::string_view name, std::uint64_t seed) { return inline_hash(name, seed); }

bool NameTable::insert(VertexId id, std::string_view name) {
  Slot& slot = slots_[slot_of(id)];
  if (slot.id != 0) return name_in(slot) == name;
  slot = {id, names_.bytes.size() << 16 | narrow<std::uint16_t>(name.size())};
  ids_.push_back(id);
  names_.push_back(name);
  if (2 * size() > slots_.size()) grow();
  return true;
}

// Each record passes three stages, `kLookAhead` records apart: its slot is fetched, then its name, then
// compared. A name that is new, or came too lately for that, takes the slow way.
std::vector<NameRecord> NameTable::insert_all(Span<const char> parcel) {
  constexpr std::size_t kLookAhead = 32;
  std::vector<NameRecord> clashes;
  std::array<Slot, kLookAhead> found;
  const char* to_fetch = parcel.begin();
  const char* to_find = parcel.begin();
  const char* to_compare = parcel.begin();
  for (std::size_t step = 0; to_compare != parcel.end(); ++step) {
    Slot& slot = found[step % kLookAhead];
    if (step >= 2 * kLookAhead) {
      const NameRecord record = NameRecord::at(to_compare);
      to_compare = record.end();
      const bool is_known = slot.id == record.id && same_name(name_in(slot), record.name);
      if (!is_known && !insert(record.id, record.name)) clashes.push_back(record);
    }
    if (step >= kLookAhead && to_find != parcel.end()) {
      const NameRecord record = NameRecord::at(to_find);
      to_find = record.end();
      // In arithmetic, since a branch on the place in the line would often be mispredicted.
      const Slot* line = &slots_[first_slot(record.id)];
      const auto holds = [&](std::size_t place) {
        return static_cast<std::size_t>(line[place].id == record.id);
      };
      slot = line[holds(1) + 2 * holds(2) + 3 * holds(3)];
      if (slot.id != record.id) slot = slots_[slot_of(record.id)];
      __builtin_prefetch(name_in(slot).begin());
      __builtin_prefetch(name_in(slot).end());
    }
    if (to_fetch != parcel.end()) {
      const NameRecord record = NameRecord::at(to_fetch);
      to_fetch = record.end();
      __builtin_prefetch(&slots_[first_slot(record.id)]);
    }
  }
  return clashes;
}

// Slots keep their order, so this runs through both tables in sequence.
void NameTable::grow() {
  const Buffer<Slot> old = std::exchange(slots_, Buffer<Slot>(2 * slots_.size()));
  for (const Slot slot : old) {
    if (slot.id != 0) slots_[slot_of(slot.id)] = slot;
  }
}

}  // namespace residua
