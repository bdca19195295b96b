#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <utility>
#include <vector>

#include "core/communicator.hpp"

namespace residua {

/// Collective. This rank's items among those with the highest keys on all ranks whose costs fit in `budget`,
/// ascending. Items whose key is not positive are left out. Keys that are equal to about three digits are
/// taken in the order of `lot(item)`, a random word that does not depend on the rank.
///
/// It finds the cut a digit at a time, from histograms, so nothing is sorted or gathered.
template <class Key, class Cost, class Lot>
std::vector<std::uint32_t> shortlist(const Communicator& comm, std::uint32_t items, std::uint64_t budget,
                                     const Key& key, const Cost& cost, const Lot& lot) {
  constexpr int kDigitBits = 10;
  const auto digit = [&](std::uint32_t item, int place) -> std::size_t {
    std::uint32_t bits = 0;
    const float value = key(item);
    std::memcpy(&bits, &value, sizeof bits);
    const std::uint64_t word =
        place < 2 ? bits >> (21 - place * kDigitBits) : lot(item) >> (place * kDigitBits);
    return word & ((1U << kDigitBits) - 1);
  };
  std::vector<std::uint32_t> chosen;
  std::vector<std::uint32_t> open;
  // Until the first cut all items are open, and they are too many to list.
  const auto for_each_open = [&](int place, const auto& visit) {
    if (place > 0) {
      for (const std::uint32_t item : std::exchange(open, {})) visit(item);
      return;
    }
    for (std::uint32_t item = 0; item < items; ++item) {
      if (key(item) > 0) visit(item);
    }
  };
  for (int place = 0; place < 5; ++place) {
    std::vector<std::uint64_t> costs(1U << kDigitBits);
    for_each_open(place, [&](std::uint32_t item) {
      costs[digit(item, place)] += cost(item);
      if (place > 0) open.push_back(item);
    });
    comm.sum_each(costs);
    std::size_t cut = costs.size();
    for (; cut > 0 && costs[cut - 1] <= budget; --cut) budget -= costs[cut - 1];
    for_each_open(place, [&](std::uint32_t item) {
      if (digit(item, place) >= cut) chosen.push_back(item);
      if (digit(item, place) + 1 == cut) open.push_back(item);
    });
    if (cut == 0) break;
  }
  std::sort(chosen.begin(), chosen.end());
  return chosen;
}

}  // namespace residua
