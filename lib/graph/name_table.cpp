#include "graph/name_table.hpp"

#include <algorithm>
#include <cstring>

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 8;

std::uint32_t tag_of(std::uint64_t key) { return static_cast<std::uint32_t>(key >> 32); }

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
  std::uint64_t hash = mix_bits(size + (seed << 32));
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

std::size_t NameTable::slot_of(std::uint64_t key) const {
  const std::size_t mask = slots_.size() - 1;
  std::size_t index = key & mask;
  for (;; index = (index + 1) & mask) {
    const Slot slot = slots_[index];
    if (slot.entry == kAbsent || (slot.tag == tag_of(key) && keys_[slot.entry] == key)) return index;
  }
}

std::uint32_t NameTable::insert(std::uint64_t key, std::string_view name) {
  Slot& slot = slots_[slot_of(key)];
  if (slot.entry != kAbsent) return slot.entry;
  const std::uint32_t entry = narrow<std::uint32_t>(size() + 1) - 1;
  slot = {tag_of(key), entry};
  keys_.push_back(key);
  names_.push_back(name);
  if (2 * size() > slots_.size()) index_keys(2 * slots_.size());
  return entry;
}

void NameTable::clear() {
  if (size() > 0) std::fill(slots_.begin(), slots_.end(), Slot{});
  keys_.clear();
  names_.clear();
}

void NameTable::index_keys(std::size_t slots) {
  release(slots_);
  slots_.resize(slots);
  for (std::uint32_t entry = 0; entry < size(); ++entry) {
    if (entry + 2 * kLookAhead < size())
      __builtin_prefetch(&slots_[keys_[entry + 2 * kLookAhead] & (slots - 1)]);
    slots_[slot_of(keys_[entry])] = {tag_of(keys_[entry]), entry};
  }
}

// A lookup follows three dependent loads, so each is started one stage before the next needs it.
void NameTable::prefetch(Span<const std::uint64_t> keys, std::size_t index) const {
  if (index + 3 * kLookAhead >= keys.size()) return;
  const auto slot = [&](std::size_t stage) {
    return &slots_[keys[index + stage * kLookAhead] & (slots_.size() - 1)];
  };
  __builtin_prefetch(slot(3));
  if (const std::uint32_t entry = slot(2)->entry; entry != kAbsent) {
    __builtin_prefetch(&keys_[entry]);
    __builtin_prefetch(&names_.ends[entry]);
  }
  if (const std::uint32_t entry = slot(1)->entry; entry != kAbsent) __builtin_prefetch(names_[entry].data());
}

}  // namespace residua
