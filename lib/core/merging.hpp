#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <vector>

#include "core/communicator.hpp"

namespace residua {

/// Collective. Goes through the union of the ranks' sorted lists in order, without gathering it. Each round
/// calls `visit(first, last)` on all ranks with about `share` of this rank's items at most, which come before
/// any rank's later ones. It stops early if `visit` returns false, which it must do on all ranks or none.
template <class List, class Visit, class Less = std::less<>>
void for_each_round(const Communicator& comm, const List& sorted, std::size_t share, const Visit& visit,
                    const Less& less = {}) {
  using Item = typename List::value_type;
  const Item* items = sorted.data();
  for (std::size_t first = 0;;) {
    const bool has_more = first + share < sorted.size();
    const std::vector<Item> cuts =
        comm.gather_all(Span<const Item>(has_more ? items + first + share - 1 : items, has_more ? 1 : 0));
    const Item* end = items + sorted.size();
    if (!cuts.empty())
      end = std::upper_bound(items + first, end, *std::min_element(cuts.begin(), cuts.end(), less), less);
    const auto last = static_cast<std::size_t>(end - items);
    if (!visit(first, last) || cuts.empty()) return;
    first = last;
  }
}

/// Collective. Calls `visit(batch)` on all ranks with the same next `width` distinct items of that union, or
/// fewer, until it returns false.
template <class List, class Visit, class Less = std::less<>>
void for_each_batch(const Communicator& comm, const List& sorted, std::size_t width, const Visit& visit,
                    const Less& less = {}) {
  using Item = typename List::value_type;
  constexpr std::size_t kItemsPerRound = 8192;
  const auto round = [&](std::size_t first, std::size_t last) {
    std::vector<Item> all = comm.gather_all(Span<const Item>(sorted.data() + first, last - first));
    std::sort(all.begin(), all.end(), less);
    all.erase(std::unique(all.begin(), all.end(), [&](const Item& a, const Item& b) { return !less(a, b); }),
              all.end());
    for (std::size_t next = 0; next < all.size(); next += width) {
      if (!visit(Span<const Item>(all.data() + next, std::min(width, all.size() - next)))) return false;
    }
    return true;
  };
  for_each_round(comm, sorted, kItemsPerRound / static_cast<std::size_t>(comm.size()) + 1, round, less);
}

/// Collective. The first `count` items of that union, on every rank.
template <class List>
auto first_of_all(const Communicator& comm, const List& sorted, std::size_t count) {
  using Item = typename List::value_type;
  std::vector<Item> all = comm.gather_all(Span<const Item>(sorted.data(), std::min(count, sorted.size())));
  std::sort(all.begin(), all.end());
  all.resize(std::min(count, all.size()));
  return all;
}

template <class List>
void sort_distinct(List& items) {
  std::sort(items.begin(), items.end());
  items.erase(std::unique(items.begin(), items.end()), items.end());
}

/// Collective. Cuts each rank's `count` items into runs whose `cost(item)` adds up to about `budget`, and
/// calls `visit(first, last)` equally often on all ranks, with an empty run once a rank has none left.
template <class Cost, class Visit>
void for_each_run(const Communicator& comm, std::size_t count, double budget, const Cost& cost,
                  const Visit& visit) {
  for (std::size_t first = 0, last = 0; comm.any(first < count); first = last) {
    for (double spent = 0; last < count && spent < budget; ++last) spent += cost(last);
    visit(first, last);
  }
}

}  // namespace residua
