#pragma once

#include <cstddef>
#include <cstdint>
#include <limits>
#include <string_view>

#include "core/ids.hpp"
#include "graph/string_list.hpp"

namespace residua {

/// A hash of a name that is the same on every machine. Stored graphs depend on it.
std::uint64_t hash_name(std::string_view name, std::uint64_t seed = 0);

/// One rank's names, found by a key whose low bits are evenly spread. Entries are numbered as they arrive.
class NameTable {
 public:
  static constexpr std::uint32_t kAbsent = std::numeric_limits<std::uint32_t>::max();

  [[nodiscard]] std::size_t size() const { return keys_.size(); }
  [[nodiscard]] const Buffer<std::uint64_t>& keys() const { return keys_; }
  [[nodiscard]] const StringList& names() const { return names_; }

  /// The entry with this key, or `kAbsent`.
  [[nodiscard]] std::uint32_t find(std::uint64_t key) const { return slots_[slot_of(key)].entry; }

  /// The entry with this key. If there is none, it is made with this name.
  std::uint32_t insert(std::uint64_t key, std::string_view name);

  /// Keeps the memory.
  void clear();

  /// Loads what lookups of `keys` will touch a little after the one at `index`.
  void prefetch(Span<const std::uint64_t> keys, std::size_t index) const;

 private:
  struct Slot {
    std::uint32_t tag = 0;  ///< The key's high half, which saves looking at most other keys.
    std::uint32_t entry = kAbsent;
  };

  [[nodiscard]] std::size_t slot_of(std::uint64_t key) const;
  void index_keys(std::size_t slots);

  Buffer<Slot> slots_ = Buffer<Slot>(16);
  Buffer<std::uint64_t> keys_;
  StringList names_;
};

}  // namespace residua
