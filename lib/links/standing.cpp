#include "links/standing.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "core/exchange.hpp"

namespace residua::links {
namespace {

struct Tally {
  std::uint64_t key;
  std::uint64_t count;
};

/// The distinct keys of some tallies, ascending, and which of them each tally has.
struct Distinct {
  Buffer<Tally> tallies;
  Buffer<std::uint64_t> index;

  template <class Value>
  [[nodiscard]] Buffer<Value> for_each_tally(const Buffer<Value>& by_key) const {
    Buffer<Value> values(index.size());
    for (std::size_t item = 0; item < index.size(); ++item) values[item] = by_key[index[item]];
    return values;
  }
};

template <class TallyOf>
Distinct distinct_keys(std::size_t count, const TallyOf& tally_of) {
  Buffer<hwy::uint128_t> sorted(count);
  for (std::size_t item = 0; item < count; ++item) sorted[item] = {item, tally_of(item).key};
  hwy::Sorter()(sorted.data(), sorted.size(), hwy::SortAscending());
  Distinct distinct{{}, Buffer<std::uint64_t>(count)};
  for (const hwy::uint128_t& item : sorted) {
    if (distinct.tallies.empty() || distinct.tallies.back().key != item.hi)
      distinct.tallies.push_back({item.hi, 0});
    distinct.tallies.back().count += tally_of(item.lo).count;
    distinct.index[item.lo] = distinct.tallies.size() - 1;
  }
  return distinct;
}

/// Collective. How many of the sorted tallies go to each rank, so that each gets one range of keys.
std::vector<std::uint64_t> counts_by_range(const Communicator& comm, const Buffer<Tally>& tallies) {
  constexpr std::uint64_t kSamplesPerRank = 64;
  const auto ranks = static_cast<std::size_t>(comm.size());
  const std::uint64_t stride = comm.sum<std::uint64_t>(tallies.size()) / (kSamplesPerRank * ranks) + 1;
  std::vector<std::uint64_t> samples;
  for (std::size_t item = comm.sum_before(tallies.size()) % stride; item < tallies.size(); item += stride) {
    samples.push_back(tallies[item].key);
  }
  samples = comm.gather_all(samples);
  std::sort(samples.begin(), samples.end());
  std::vector<std::uint64_t> counts(ranks);
  std::size_t rank = 0;
  for (const Tally& tally : tallies) {
    while (rank + 1 < ranks && !samples.empty() && tally.key >= samples[(rank + 1) * samples.size() / ranks])
      ++rank;
    ++counts[rank];
  }
  return counts;
}

}  // namespace

Buffer<Standing> standings(const Communicator& comm, Span<const std::uint64_t> keys,
                           Span<const std::uint8_t> counted) {
  const Distinct mine = distinct_keys(keys.size(), [&](std::size_t item) {
    return Tally{keys[item], counted.empty() || counted[item] != 0 ? 1U : 0U};
  });
  const Exchange exchange(comm, counts_by_range(comm, mine.tallies));
  Buffer<Tally> arrivals(exchange.received());
  exchange.forward(mine.tallies.data(), arrivals.data());
  const Distinct range = distinct_keys(arrivals.size(), [&](std::size_t item) { return arrivals[item]; });

  std::uint64_t in_range = 0;
  for (const Tally& tally : range.tallies) in_range += tally.count;
  std::uint64_t below = comm.sum_before(in_range);
  Buffer<Standing> by_key;
  by_key.reserve(range.tallies.size());
  for (const Tally& tally : range.tallies)
    by_key.push_back({std::exchange(below, below + tally.count), tally.count});

  Buffer<Standing> answers(exchange.sent());
  exchange.backward(range.for_each_tally(by_key).data(), answers.data());
  return mine.for_each_tally(answers);
}

}  // namespace residua::links
