#include "graph/distinct.hpp"

#include <cstring>
#include <numeric>

#include "core/exchange.hpp"
#include "core/ids.hpp"

namespace residua {
namespace {

// A key's lowest bits choose its bucket, the next its slot, and the highest its rank.
constexpr int kBucketBits = 12;
constexpr std::size_t kKeysPerBucket = 8192;
constexpr std::size_t kSlotsPerKey = 3;
constexpr std::size_t kMostGroups = 8192;  ///< That one pass can fill at full speed.

/// Calls `use` with each key and its `group_of`. The groups of several are found first: a processor that may
/// not load ahead of a store would otherwise find them one after another.
template <class Key, class Group, class Use>
void for_each_grouped(Span<const Key> keys, Group group_of, Use use) {
  constexpr std::size_t kAtOnce = 4;
  std::size_t item = 0;
  for (; item + kAtOnce <= keys.size(); item += kAtOnce) {
    std::array<std::size_t, kAtOnce> groups{};
#pragma GCC unroll 4
    for (std::size_t next = 0; next < kAtOnce; ++next) groups[next] = group_of(keys[item + next]);
#pragma GCC unroll 4
    for (std::size_t next = 0; next < kAtOnce; ++next) use(item + next, groups[next]);
  }
  for (; item < keys.size(); ++item) use(item, group_of(keys[item]));
}

/// Copies the keys in the order of their groups, and returns where each group starts and the last ends.
template <class Key, class Group>
std::vector<std::size_t> scatter(Span<const Key> keys, std::size_t groups, Group group_of, Key* grouped) {
  constexpr std::size_t kRun = 256;
  const std::size_t count = narrow<std::uint32_t>(keys.size());
  std::vector<std::uint32_t> counters(groups + 1);
  std::uint32_t* const next = counters.data();
  for_each_grouped(keys, group_of, [=](std::size_t /*item*/, std::size_t group) { ++next[group + 1]; });
  std::partial_sum(counters.begin(), counters.end(), counters.begin());
  std::vector<std::size_t> starts(counters.begin(), counters.end());
  std::array<std::uint32_t, kRun> places{};
  for (std::size_t first = 0; first < count; first += kRun) {
    const Span<const Key> run = keys.subspan(first, std::min(kRun, count - first));
    for_each_grouped(run, group_of, [&](std::size_t item, std::size_t group) {
      const std::uint32_t place = places[item] = next[group]++;
      __builtin_prefetch(grouped + place, 1);
    });
    for (std::size_t item = 0; item < run.size(); ++item) grouped[places[item]] = run[item];
  }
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
  if (comm_.size() > 1 && send_keys(rows_read)) return;
  Key* room = room_for(keys_.size(), rows_read);
  const auto bucket_of = [mask = buckets_ - 1](const Key& key) { return key[0] & mask; };
  runs_.push_back({room, scatter<Key>(keys_, buckets_, bucket_of, room)});
}

// Among few ranks, the pass that groups keys by rank puts them in their buckets too, so that what arrives is
// filed already. Otherwise this returns false, with the arrivals in `keys_`.
template <std::size_t Words>
bool DistinctKeys<Words>::send_keys(std::size_t rows_read) {
  const auto ranks = static_cast<std::size_t>(comm_.size());
  std::size_t groups = buckets_;
  while (groups > 1 && ranks * groups > std::min(kMostGroups, rows_per_round_)) groups /= 2;
  const auto group_of = [ranks, groups](const Key& key) {
    return ((key[0] >> 32) * (ranks * groups) >> 32 & ~(groups - 1)) | (key[0] & (groups - 1));
  };
  outbox_.resize(keys_.size());
  const std::vector<std::size_t> starts = scatter<Key>(keys_, ranks * groups, group_of, outbox_.data());
  std::vector<std::uint64_t> counts(ranks);
  for (std::size_t rank = 0; rank < ranks; ++rank)
    counts[rank] = starts[(rank + 1) * groups] - starts[rank * groups];
  const Exchange exchange(comm_, counts);
  if (groups < buckets_) {
    keys_.clear();
    keys_.resize(exchange.received());
    exchange.forward(outbox_.data(), keys_.data());
    return false;
  }
  Key* const room = room_for(exchange.received(), rows_read);
  exchange.forward(outbox_.data(), room);
  std::vector<std::size_t> sent_starts(ranks * groups);
  Exchange(comm_, std::vector<std::uint64_t>(ranks, groups)).forward(starts.data(), sent_starts.data());
  for (std::size_t rank = 0; rank < ranks; ++rank) {
    Run& run = runs_.emplace_back(Run{room, {}});
    const Span<const std::size_t> its(&sent_starts[rank * groups], groups);
    for (const std::size_t start : its)
      run.starts.push_back(exchange.receive_starts()[rank] + start - its[0]);
    run.starts.push_back(exchange.receive_starts()[rank + 1]);
  }
  return true;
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
  for (const Run& run : runs_) keys += run.starts.back() - run.starts.front();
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
