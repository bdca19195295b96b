#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/merging.hpp"
#include "graph/vertex_names.hpp"
#include "report/document.hpp"

namespace residua {

inline const char* role_of(VertexId id) { return is_target(id) ? "target" : "source"; }

// How lists that are spread over the ranks become the batches of a RowStream.

/// Collective. Deals out the first `count` items of the union of the ranks' sorted lists, a batch at a time.
/// `visit` gets this rank's part of each, which is collective too. The first `leading` all go to rank 0.
template <class Sorted, class Visit, class Less = std::less<>>
void deal_in_order(const Communicator& comm, const Sorted& sorted, std::uint64_t count, std::uint64_t leading,
                   const Visit& visit, const Less& less = {}) {
  using Item = typename Sorted::value_type;
  constexpr std::size_t kItemsPerBatch = 1 << 13;
  std::uint64_t dealt = 0;
  const auto round = [&](std::size_t first, std::size_t last) {
    std::vector<Item> batch = comm.gather_all(Span<const Item>(sorted.data() + first, last - first));
    const std::uint64_t taken = std::min<std::uint64_t>(batch.size(), count - dealt);
    const Share mine = dealt >= leading ? even_share(taken, comm) : Share{0, comm.is_root() ? taken : 0};
    dealt += taken;
    Item* const begin = batch.data() + mine.first;
    Item* const end = batch.data() + mine.last;
    if (comm.size() > 1 && begin != end) {
      if (mine.first > 0) std::nth_element(batch.data(), begin, batch.data() + batch.size(), less);
      std::nth_element(begin, end, batch.data() + batch.size(), less);
      std::sort(begin, end, less);
    }
    visit(Span<const Item>(begin, mine.size()));
    return dealt < count;
  };
  for_each_round(comm, sorted, kItemsPerBatch / static_cast<std::size_t>(comm.size()) + 1, round, less);
}

/// Collective. The first `count` items of that union, which `rows_of` turns into rows a part at a time. The
/// stream refers to `sorted`, so let `rows_of` keep that alive.
template <class Sorted, class RowsOf, class Less = std::less<>>
RowStream stream_in_order(const Communicator& comm, const Sorted& sorted, std::uint64_t count, RowsOf rows_of,
                          std::uint64_t leading = RowStream::kLeading, Less less = {}) {
  count = std::min(count, comm.sum<std::uint64_t>(sorted.size()));
  return {comm, count, [=, &sorted](std::uint64_t wanted, const RowSink& sink) {
            deal_in_order(
                comm, sorted, std::min(wanted, count), leading, [&](auto part) { sink(rows_of(part)); },
                less);
          }};
}

/// Collective. A row for each of the ranks' vertices, in no fixed order: its name, its role, and the `width`
/// cells that `add_cells` appends for its index. The stream refers to `vertices` and `names`.
RowStream stream_vertices(const Communicator& comm, Span<const VertexId> vertices, const VertexNames& names,
                          std::size_t width, std::function<void(std::size_t index, List& cells)> add_cells);

}  // namespace residua
