#include "graph/name_table.hpp"

#include <array>
#include <cstring>
#include <utility>

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 32;

template <class Word>
std::uint64_t load(const char* bytes) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  Word word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

}  // namespace

std::uint64_t hash_name(std::string_view name, std::uint64_t seed) {
  const char* bytes = name.data();
  const std::size_t size = name.size();
  std::uint64_t hash = (size + (seed << 32)) * 0x9e3779b97f4a7c15;
  for (std::size_t done = 0; done + 8 < size; done += 8) {
    hash = mix_bits(hash ^ load<std::uint64_t>(bytes + done));
  }
  // The last word may overlap the one before, which keeps every load whole.
  std::uint64_t last = 0;
  if (size >= 8) {
    last = load<std::uint64_t>(bytes + size - 8);
  } else if (size >= 4) {
    last = load<std::uint32_t>(bytes) << 32 | load<std::uint32_t>(bytes + size - 4);
  } else {
    for (const char letter : name) last = last << 8 | static_cast<unsigned char>(letter);
  }
  return mix_bits(hash ^ last);
}

bool NameTable::insert(VertexId id, std::string_view name) {
  Slot& slot = slots_[slot_of(id)];
  if (slot.id != 0) return name_in(slot) == name;
  slot = {id, names_.bytes.size() << 16 | narrow<std::uint16_t>(name.size())};
  ids_.push_back(id);
  names_.push_back(name);
  if (2 * size() > slots_.size()) grow();
  return true;
}

// Each item passes three stages, `kLookAhead` items apart: its slot is fetched, then its name, then compared.
std::vector<std::size_t> NameTable::insert_all(Span<const VertexId> ids, const StringList& names) {
  std::vector<std::size_t> clashes;
  std::array<Slot, kLookAhead> found;
  for (std::size_t item = 0; item < ids.size(); ++item) {
    Slot& slot = found[item % kLookAhead];
    const std::string_view name = names[item];
    const bool is_known = slot.id == ids[item] && name_in(slot) == name;
    if (!is_known && !insert(ids[item], name)) clashes.push_back(item);
    if (item + 2 * kLookAhead >= ids.size()) continue;
    const std::size_t first = first_slot(ids[item + 2 * kLookAhead]);
    __builtin_prefetch(&slots_[first]);
    __builtin_prefetch(&slots_[first_slot(first + 2)]);
    slot = slots_[slot_of(ids[item + kLookAhead])];
    // Comparisons load whole vectors, which may reach into the next cache line.
    __builtin_prefetch(name_in(slot).data());
    __builtin_prefetch(name_in(slot).data() + 31);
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
