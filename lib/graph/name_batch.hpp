#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

#include "core/buffer.hpp"
#include "core/communicator.hpp"
#include "core/ids.hpp"

namespace residua {

/// The bytes at any address, as a number.
template <class Word>
std::uint64_t load_bytes(const char* bytes) {
  static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__);
  Word word = 0;
  std::memcpy(&word, bytes, sizeof(word));
  return word;
}

/// `hash_name`, for a loop over many.
[[gnu::always_inline]] inline std::uint64_t inline_hash(std::string_view name, std::uint64_t seed) {
  const char* bytes = name.data();
  const std::size_t size = name.size();
  std::uint64_t hash = (size + (seed << 32)) * 0x9e3779b97f4a7c15;
  for (std::size_t done = 0; done + 8 < size; done += 8) {
    hash = mix_bits(hash ^ load_bytes<std::uint64_t>(bytes + done));
  }
  // The last word may overlap the one before, which keeps every load whole.
  std::uint64_t last = 0;
  if (size >= 8) {
    last = load_bytes<std::uint64_t>(bytes + size - 8);
  } else if (size >= 4) {
    last = load_bytes<std::uint32_t>(bytes) << 32 | load_bytes<std::uint32_t>(bytes + size - 4);
  } else {
    for (const char letter : name) last = last << 8 | static_cast<unsigned char>(letter);
  }
  return mix_bits(hash ^ last);
}

/// `a == b`, without a call for the usual lengths.
inline bool same_name(std::string_view a, std::string_view b) {
  if (a.size() != b.size()) return false;
  if (a.size() < 8 || a.size() > 16) return a == b;
  const auto differences = [&](std::size_t first) {
    return load_bytes<std::uint64_t>(a.data() + first) ^ load_bytes<std::uint64_t>(b.data() + first);
  };
  return (differences(0) | differences(a.size() - 8)) == 0;
}

/// A name as it travels: its id, its length in two bytes, and its text. A parcel is a run of these.
struct NameRecord {
  static constexpr std::size_t kHeadBytes = sizeof(VertexId) + sizeof(std::uint16_t);

  VertexId id = 0;
  std::string_view name;

  static NameRecord at(const char* bytes) {
    return {load_bytes<VertexId>(bytes),
            {bytes + kHeadBytes, load_bytes<std::uint16_t>(bytes + sizeof(VertexId))}};
  }
  /// Where the next record starts.
  [[nodiscard]] const char* end() const { return name.data() + name.size(); }
};

/// Names on their way to the dictionary.
class NameBatch {
 public:
  explicit NameBatch(VertexId hash_mask);

  /// The index of a name of 1 to 65,535 bytes. One that came lately may keep its index, so a hub's name is
  /// not sent once for each edge.
  std::size_t add(std::string_view name);

  /// By index, as the hashes give them: two names may share one.
  [[nodiscard]] const Buffer<VertexId>& ids() const { return ids_; }
  /// The records, by index.
  [[nodiscard]] Span<const char> parcel() const { return all_.records(); }
  /// Of all the names' text.
  [[nodiscard]] std::size_t name_bytes() const { return all_.used - ids_.size() * NameRecord::kHeadBytes; }

  /// Collective. The records of all ranks' batches whose home is this rank, until this one changes.
  Span<const char> send_home(const Communicator& comm);

  /// Keeps the memory.
  void clear();

 private:
  struct Parcel {
    Buffer<char> room;
    std::size_t used = 0;

    [[nodiscard]] Span<const char> records() const { return {room.data(), used}; }
    /// Where to put more bytes. Some more after them may be read and written.
    char* extend(std::size_t bytes);
  };
  /// Where a name went.
  struct Recent {
    VertexId id = 0;
    std::uint32_t index = 0;
    std::uint32_t start = 0;
  };

  VertexId hash_mask_;
  Parcel all_;
  Buffer<VertexId> ids_;
  std::array<Recent, 4> latest_;
  std::vector<Recent> recent_;  ///< By some bits of their ids.
  Buffer<std::uint32_t> homes_;
  std::vector<Parcel> by_home_;
  Parcel outbox_;
  Parcel inbox_;
};

}  // namespace residua
