#include "graph/distinct.hpp"

#include <cstring>
#include <numeric>

#include "core/exchange.hpp"

namespace residua {
namespace {

// A key's lowest bits choose its bucket, the next its slot, and the highest its rank.
constexpr int kBucketBits = 12;
constexpr std::size_t kKeysPerBucket = 8192;
constexpr std::size_t kSlotsPerKey = 3;
constexpr std::size_t kLanes = 32;

/// Copies the keys in the order of their groups, and returns where each group starts and the last ends.
template <class Key, class Group>
std::vector<std::size_t> scatter(const Buffer<Key>& keys, std::size_t groups, const Group& group_of,
                                 Key* grouped) {
  std::vector<std::size_t> starts(groups + 2);
  const Span<const Key> all = keys;
  for (std::size_t item = 0; item < all.size(); ++item) ++starts[group_of(all[item], item) + 2];
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  for (std::size_t item = 0; item < all.size(); ++item) {
    Key* const place = grouped + starts[group_of(all[item], item) + 1]++;
    *place = all[item];
    __builtin_prefetch(reinterpret_cast<const char*>(place) + 64, 1);
  }
  starts.pop_back();
  return starts;
}

}  // namespace

template <std::size_t Words>
DistinctKeys<Words>::DistinctKeys(const Communicator& comm, std::size_t rows,
                                  const std::array<std::uint64_t*, Words>& columns)
    : comm_(comm), rows_(rows), columns_(columns) {
  const std::uint64_t mean_rows = comm.sum<std::uint64_t>(rows) / static_cast<std::uint64_t>(comm.size());
  // A round's buffers stay in the cache, and small beside the rows.
  rows_per_round_ = std::clamp<std::size_t>(mean_rows / 32, std::size_t{1} << 12, std::size_t{1} << 19);
  rows_per_round_ = std::min(rows_per_round_, round_bytes() / sizeof(Key) + 1);
  while (buckets_ < (std::size_t{1} << kBucketBits) && buckets_ * kKeysPerBucket < mean_rows) buckets_ *= 2;
}

template <std::size_t Words>
void DistinctKeys<Words>::file_keys(std::size_t rows_read) {
  if (const auto ranks = static_cast<std::size_t>(comm_.size()); ranks > 1) {
    outbox_.resize(keys_.size());
    // Among few ranks, neighbouring keys would wait for each other's counter, so each rank has several.
    const std::size_t lanes = ranks < kLanes ? kLanes : 1;
    const auto group_of = [ranks, lanes](const Key& key, std::size_t item) {
      return ((key[0] >> 32) * ranks >> 32) * lanes + (item & (lanes - 1));
    };
    const std::vector<std::size_t> starts = scatter(keys_, ranks * lanes, group_of, outbox_.data());
    std::vector<std::uint64_t> counts(ranks);
    for (std::size_t rank = 0; rank < ranks; ++rank)
      counts[rank] = starts[(rank + 1) * lanes] - starts[rank * lanes];
    const Exchange exchange(comm_, counts);
    keys_.clear();
    keys_.resize(exchange.received());
    exchange.forward(outbox_.data(), keys_.data());
  }
  Key* room = room_for(keys_.size(), rows_read);
  const auto bucket_of = [mask = buckets_ - 1](const Key& key, std::size_t /*item*/) {
    return key[0] & mask;
  };
  runs_.push_back({room, scatter(keys_, buckets_, bucket_of, room)});
}

template <std::size_t Words>
auto DistinctKeys<Words>::room_for(std::size_t keys, std::size_t rows_read) -> Key* {
  for (std::size_t column = 0; column < Words; ++column) {
    std::size_t& used = words_used_[column];
    if (used + keys * Words > rows_read) continue;
    used += keys * Words;
    return reinterpret_cast<Key*>(columns_[column] + used) - keys;
  }
  return spare_.emplace_back(keys).data();
}

template <std::size_t Words>
std::uint64_t DistinctKeys<Words>::count_buckets() {
  std::size_t keys = 0;
  for (const Run& run : runs_) keys += run.starts.back();
  std::size_t slots = 16;
  while (slots < kSlotsPerKey * keys / buckets_) slots *= 2;
  table_.resize(slots);
  std::uint64_t count = 0;
  for (std::size_t bucket = 0; bucket < buckets_; ++bucket) {
    while (!count_bucket(bucket, count)) table_ = Buffer<Key>(2 * table_.size());
  }
  return count;
}

// Returns false, with `count` unchanged, if the table is too small.
template <std::size_t Words>
bool DistinctKeys<Words>::count_bucket(std::size_t bucket, std::uint64_t& count) {
  Key* const table = table_.data();
  const std::size_t mask = table_.size() - 1;
  std::memset(static_cast<void*>(table), 0, table_.size() * sizeof(Key));
  std::size_t found = 0;
  for (std::size_t index = 0; index < runs_.size(); ++index) {
    // The pieces are too short for the processor to see them coming.
    const Run& later = runs_[std::min(index + 1, runs_.size() - 1)];
    for (std::size_t key = later.starts[bucket]; key < later.starts[bucket + 1]; key += 64 / sizeof(Key))
      __builtin_prefetch(later.keys + key);
    const Run& run = runs_[index];
    for (Key key :
         Span<const Key>(run.keys + run.starts[bucket], run.starts[bucket + 1] - run.starts[bucket])) {
      // A bucket's keys agree in this bit, so it is free to mark a slot as taken.
      key[0] |= 1;
      std::size_t slot = key[0] >> kBucketBits & mask;
      const auto is_other = [&](const Key& held) { return held[0] != key[0] || held.back() != key.back(); };
      while (table[slot][0] != 0 && is_other(table[slot])) slot = (slot + 1) & mask;
      found += table[slot][0] == 0 ? 1 : 0;
      table[slot] = key;
      if (found > mask / 2) return false;
    }
  }
  count += found;
  return true;
}

template class DistinctKeys<1>;
template class DistinctKeys<2>;

}  // namespace residua
