#include "graph/adjacency.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cstring>

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 24;

constexpr LocalId row_of(std::uint64_t entry) { return static_cast<LocalId>(entry >> 32); }
constexpr LocalId column_of(std::uint64_t entry) { return static_cast<LocalId>(entry); }

void merge_repeats(Buffer<std::uint64_t>& entries) {
  hwy::Sorter()(entries.data(), entries.size(), hwy::SortAscending());
  entries.erase(std::unique(entries.begin(), entries.end()), entries.end());
}

// The weight's bits are the low half of the sort key, so a pair's weights add up in the same order, and to
// the same sum, however the rows were ordered or spread over ranks.
void merge_repeats(Buffer<std::uint64_t>& entries, Buffer<double>& weights) {
  Buffer<hwy::uint128_t> pairs(entries.size());
  for (std::size_t index = 0; index < pairs.size(); ++index) {
    pairs[index].hi = entries[index];
    std::memcpy(&pairs[index].lo, &weights[index], sizeof(double));
  }
  hwy::Sorter()(pairs.data(), pairs.size(), hwy::SortAscending());
  entries.clear();
  weights.clear();
  for (const hwy::uint128_t& pair : pairs) {
    double weight = 0;
    std::memcpy(&weight, &pair.lo, sizeof(double));
    if (!entries.empty() && entries.back() == pair.hi) {
      weights.back() += weight;
    } else {
      entries.push_back(std::uint64_t{pair.hi});
      weights.push_back(weight);
    }
  }
}

}  // namespace

Adjacency compress(Buffer<std::uint64_t> entries, Buffer<double> weights, LocalId rows, bool mirrored) {
  const bool weighted = !weights.empty();
  weighted ? merge_repeats(entries, weights) : merge_repeats(entries);

  // An entry without a transpose counts towards a spare row, which spares the loops a branch.
  const auto transposed_row = [&](std::uint64_t entry) {
    return mirrored ? std::min(column_of(entry), rows) : rows;
  };
  Adjacency result;
  {
    Buffer<LocalId> lengths(std::size_t{rows} + 1, 0);
    for (const std::uint64_t entry : entries) {
      ++lengths[row_of(entry)];
      ++lengths[transposed_row(entry)];
    }
    // While filling, offsets[row + 1] is the row's next free place; it ends as the row's end.
    result.offsets.resize(std::size_t{rows} + 2);
    result.offsets[1] = 0;
    for (LocalId row = 0; row < rows; ++row) result.offsets[row + 2] = result.offsets[row + 1] + lengths[row];
  }
  std::uint64_t* next = result.offsets.data() + 1;
  const std::uint64_t total = next[rows];
  result.columns.resize(total + 1);
  result.weights.resize(weighted ? total + 1 : 0);

  // Sorted entries give each row its transposed columns, which are the smaller ones, first and in order.
  for (std::size_t index = 0; index < entries.size(); ++index) {
    if (index + 2 * kLookAhead < entries.size()) {
      __builtin_prefetch(&next[transposed_row(entries[index + 2 * kLookAhead])], 1);
      __builtin_prefetch(&result.columns[next[transposed_row(entries[index + kLookAhead])]], 1);
    }
    const std::uint64_t entry = entries[index];
    const LocalId mirror = transposed_row(entry);
    const std::uint64_t place = next[row_of(entry)]++;
    const std::uint64_t mirror_place = next[mirror];
    next[mirror] += mirror < rows ? 1 : 0;
    result.columns[place] = column_of(entry);
    result.columns[mirror_place] = row_of(entry);
    if (weighted) result.weights[place] = result.weights[mirror_place] = weights[index];
  }
  result.offsets.pop_back();
  result.columns.pop_back();
  if (weighted) result.weights.pop_back();
  return result;
}

}  // namespace residua
