#include "graph/adjacency.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstring>
#include <functional>
#include <numeric>

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 16;

// Few enough buckets that each one's next place stays in cache, and enough that a bucket sorts there.
constexpr int kBucketBits = 11;
constexpr std::size_t kSmallestBucket = 1024;

constexpr LocalId row_of(std::uint64_t entry) { return static_cast<LocalId>(entry >> 32); }
constexpr LocalId column_of(std::uint64_t entry) { return static_cast<LocalId>(entry); }
constexpr int bit_width(std::uint64_t value) { return value == 0 ? 0 : 64 - __builtin_clzll(value); }

/// Cuts the rows into buckets, within which an entry's place fits a 32-bit key.
struct Keying {
  int column_bits;
  int row_bits;

  [[nodiscard]] std::size_t bucket(std::uint64_t row) const { return row >> row_bits; }
  [[nodiscard]] std::uint32_t key(std::uint64_t row, LocalId column) const {
    return static_cast<std::uint32_t>((row - (bucket(row) << row_bits)) << column_bits | column);
  }
};

Keying keying_for(Span<const std::uint64_t> entries, LocalId rows) {
  const std::uint64_t any = std::accumulate(entries.begin(), entries.end(), std::uint64_t{0}, std::bit_or());
  const int column_bits = bit_width(column_of(any));
  const int bucket_bits = std::min(kBucketBits, bit_width(entries.size() / kSmallestBucket));
  return {column_bits, std::clamp(bit_width(rows) - bucket_bits, 0, 32 - column_bits)};
}

/// Fills the result's columns with keys, and its weights, bucket by bucket. Returns where each bucket ends.
Buffer<std::uint64_t> deal(Span<const std::uint64_t> entries, Span<const double> weights, LocalId rows,
                           bool mirrored, Keying keying, Adjacency& result) {
  // An entry without a transpose writes to a spare place, which saves the loops a branch.
  const std::size_t spare = keying.bucket(rows) + 1;
  const LocalId mirrored_rows = mirrored ? rows : 0;
  const auto mirror_bucket = [=](std::uint64_t entry) {
    return std::min(keying.bucket(column_of(entry)) | -std::size_t{column_of(entry) >= mirrored_rows}, spare);
  };
  Buffer<std::uint64_t> next(spare + 1, 0);
  for (const std::uint64_t entry : entries) {
    ++next[keying.bucket(row_of(entry))];
    ++next[mirror_bucket(entry)];
  }
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint64_t{0});
  result.columns.resize(next[spare] + 1);
  result.weights.resize(weights.empty() ? 0 : next[spare] + 1);
  std::uint32_t* keys = result.columns.data();
  for (std::size_t index = 0; index < entries.size(); ++index) {
    const std::uint64_t entry = entries[index];
    const std::size_t mirror = mirror_bucket(entry);
    const std::uint64_t place = next[keying.bucket(row_of(entry))]++;
    const std::uint64_t mirror_place = next[mirror];
    next[mirror] += mirror < spare ? 1 : 0;
    __builtin_prefetch(keys + place + kLookAhead, 1, 2);
    __builtin_prefetch(keys + mirror_place + kLookAhead, 1, 2);
    keys[place] = keying.key(row_of(entry), column_of(entry));
    keys[mirror_place] = keying.key(column_of(entry), row_of(entry));
    if (!weights.empty()) result.weights[place] = result.weights[mirror_place] = weights[index];
  }
  next.pop_back();
  return next;
}

/// Sorts one bucket at a time, and moves it up to the last.
class BucketMerger {
 public:
  explicit BucketMerger(Adjacency& result) : keys_(result.columns), weights_(result.weights) {}

  /// Returns the bucket's distinct keys, in their new place.
  Span<std::uint32_t> merge(std::uint64_t first, std::uint64_t last) {
    const std::uint64_t start = kept_;
    weights_.empty() ? merge_keys(first, last) : merge_weights(first, last);
    return {keys_.data() + start, kept_ - start};
  }

 private:
  void merge_keys(std::uint64_t first, std::uint64_t last) {
    std::uint32_t* keys = keys_.data();
    sorter_(keys + first, last - first, hwy::SortAscending());
    std::uint64_t kept = kept_;
    std::uint64_t previous = ~std::uint64_t{0};
    for (std::uint64_t index = first; index < last; ++index) {
      const std::uint32_t key = keys[index];
      keys[kept] = key;
      kept += key != previous ? 1 : 0;
      previous = key;
    }
    kept_ = kept;
  }

  // The weight's bits are the low half of the sort key, so a pair's weights add up in the same order, and to
  // the same sum, however the rows were ordered or spread over ranks.
  void merge_weights(std::uint64_t first, std::uint64_t last) {
    pairs_.resize(last - first);
    for (std::size_t index = 0; index < pairs_.size(); ++index) {
      pairs_[index].hi = keys_[first + index];
      std::memcpy(&pairs_[index].lo, &weights_[first + index], sizeof(double));
    }
    sorter_(pairs_.data(), pairs_.size(), hwy::SortAscending());
    const std::uint64_t start = kept_;
    for (const hwy::uint128_t& pair : pairs_) {
      double weight = 0;
      std::memcpy(&weight, &pair.lo, sizeof(double));
      if (kept_ > start && keys_[kept_ - 1] == pair.hi) {
        weights_[kept_ - 1] += weight;
      } else {
        keys_[kept_] = static_cast<std::uint32_t>(pair.hi);
        weights_[kept_++] = weight;
      }
    }
  }

  Buffer<std::uint32_t>& keys_;
  Buffer<double>& weights_;
  Buffer<hwy::uint128_t> pairs_;
  hwy::Sorter sorter_;
  std::uint64_t kept_ = 0;
};

template <class T>
void shorten(Buffer<T>& values, std::size_t size) {
  values.resize(std::min(values.size(), size));
  if (size < values.capacity() / 8 * 7) values.shrink_to_fit();
}

}  // namespace

Adjacency compress(Buffer<std::uint64_t> entries, Buffer<double> weights, LocalId rows, bool mirrored) {
  Adjacency result;
  const Keying keying = keying_for(entries, rows);
  const Buffer<std::uint64_t> ends = deal(entries, weights, rows, mirrored, keying, result);
  release(entries);
  release(weights);

  result.offsets.assign(std::size_t{rows} + 1, 0);
  const auto column_mask = static_cast<std::uint32_t>((std::uint64_t{1} << keying.column_bits) - 1);
  BucketMerger merger(result);
  std::uint64_t total = 0;
  for (std::size_t bucket = 0; bucket < ends.size(); ++bucket) {
    std::uint64_t* row_ends = result.offsets.data() + (bucket << keying.row_bits) + 1;
    for (std::uint32_t& key : merger.merge(bucket == 0 ? 0 : ends[bucket - 1], ends[bucket])) {
      row_ends[std::uint64_t{key} >> keying.column_bits] = ++total;
      key &= column_mask;
    }
  }
  // An empty row ends where the one before it does.
  std::partial_sum(result.offsets.begin(), result.offsets.end(), result.offsets.begin(),
                   [](std::uint64_t before, std::uint64_t end) { return std::max(before, end); });
  shorten(result.columns, total);
  shorten(result.weights, total);
  return result;
}

}  // namespace residua
