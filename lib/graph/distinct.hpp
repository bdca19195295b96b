#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "core/communicator.hpp"

namespace residua {

/// Counts the distinct keys of `Words` words that all ranks give it, in bounded rounds. A key goes to a rank
/// and there to a bucket that fits the cache, both chosen by its first word, whose bits must look random.
template <std::size_t Words>
class DistinctKeys {
 public:
  using Key = std::array<std::uint64_t, Words>;

  /// Collective. This rank's keys come from `rows` rows, and are kept in the rows' own `columns`, as far as
  /// those have been read; so they take next to no memory.
  DistinctKeys(const Communicator& comm, std::size_t rows, const std::array<std::uint64_t*, Words>& columns);

  /// Collective; call it once. `make_key(row, key)` gets the rows in order, and returns false for one that
  /// has none.
  template <class MakeKey>
  std::uint64_t count(MakeKey make_key) {
    for (std::size_t row = 0; comm_.any(row < rows_);) {
      const std::size_t last = std::min(rows_, row + rows_per_round_);
      keys_.resize(last - row);
      Key* next = keys_.data();
      for (; row < last; ++row) next += make_key(row, *next) ? 1 : 0;
      keys_.resize(static_cast<std::size_t>(next - keys_.data()));
      file_keys(last);
    }
    return comm_.sum(count_buckets());
  }

 private:
  /// The keys that one round brought here, by bucket.
  struct Run {
    const Key* keys;
    std::vector<std::size_t> starts;
  };

  void file_keys(std::size_t rows_read);
  bool send_keys(std::size_t rows_read);
  Key* room_for(std::size_t keys, std::size_t rows_read);
  std::uint64_t count_buckets();
  bool count_bucket(std::size_t bucket, std::uint64_t& count);

  Communicator comm_;
  std::size_t rows_;
  std::size_t rows_per_round_;
  std::size_t buckets_ = 2;
  std::array<std::uint64_t*, Words> columns_;
  std::array<std::size_t, Words> words_used_{};
  std::vector<Buffer<Key>> spare_;  ///< For runs that found no room in the columns.
  std::vector<Run> runs_;
  Buffer<Key> keys_;
  Buffer<Key> outbox_;
  Buffer<Key> table_;
};

}  // namespace residua
