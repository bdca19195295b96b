#include "partition/slabs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/exchange.hpp"
#include "io/store.hpp"

namespace residua {
namespace {

using Counts = std::vector<std::uint64_t>;

/// This rank's entries that are to be written.
struct Selection {
  Buffer<LocalId> rows;
  Buffer<LocalId> places;  ///< Within the row.
  Buffer<std::uint32_t> slabs;
};

Selection select_entries(const Graph& graph, Share chosen, const SlabOf& slab_of) {
  Selection selection;
  for (auto* list : {&selection.rows, &selection.places, &selection.slabs})
    list->reserve(graph.adjacency->columns.size());
  for (LocalId row = 0; row < graph.owned(); ++row) {
    for (LocalId place = 0; place < graph.degree(row); ++place) {
      const std::uint32_t slab = slab_of(row, graph.neighbours(row)[place]);
      if (slab < chosen.first || slab >= chosen.last) continue;
      selection.rows.push_back(row);
      selection.places.push_back(place);
      selection.slabs.push_back(slab);
    }
  }
  return selection;
}

Counts count_slabs(const Buffer<std::uint32_t>& slab_of_entry, std::size_t slabs) {
  Counts counts(slabs);
  for (const std::uint32_t slab : slab_of_entry) ++counts[slab];
  return counts;
}

/// Collective. Sends each entry to the rank that writes its place in the file, and sets the slabs' `ends`.
Router route_to_writers(const Communicator& comm, const Buffer<std::uint32_t>& slab_of_entry, Counts& ends) {
  const Counts mine = count_slabs(slab_of_entry, ends.size());
  Counts next(ends.size());
  MPI_Scan(mine.data(), next.data(), narrow<int>(mine.size()), MPI_UINT64_T, MPI_SUM, comm.handle());
  ends = mine;
  comm.sum_each(ends);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  for (std::size_t slab = 0; slab < ends.size(); ++slab)
    next[slab] += (slab > 0 ? ends[slab - 1] : 0) - mine[slab];
  const std::uint64_t per_writer = ends.back() / static_cast<std::uint64_t>(comm.size()) + 1;
  return {comm, slab_of_entry.size(),
          [&](std::size_t entry) { return next[slab_of_entry[entry]]++ / per_writer; }};
}

}  // namespace

void write_slabs(StoreWriter& store, const std::string& group, const Graph& graph, int slabs, Share chosen,
                 const SlabOf& slab_of) {
  Selection selection = select_entries(graph, chosen, slab_of);
  Counts ends(static_cast<std::size_t>(slabs));
  const Router router = route_to_writers(graph.comm, selection.slabs, ends);
  selection.slabs = router.send(selection.slabs);
  Counts starts = count_slabs(selection.slabs, ends.size());
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});

  const auto write = [&](const char* name, const auto& value_of) {
    const auto arrivals = router.send_each([&](std::size_t item) {
      return value_of(selection.rows[item],
                      graph.adjacency->offsets[selection.rows[item]] + selection.places[item]);
    });
    std::decay_t<decltype(arrivals)> sorted(arrivals.size());
    Counts next = starts;
    for (std::size_t item = 0; item < arrivals.size(); ++item)
      sorted[next[selection.slabs[item]]++] = arrivals[item];
    store.write_array<typename decltype(sorted)::value_type>(group + name, sorted);
  };
  write("/row", [&](LocalId row, std::uint64_t /*entry*/) { return graph.ids[row]; });
  write("/column",
        [&](LocalId /*row*/, std::uint64_t entry) { return graph.ids[graph.adjacency->columns[entry]]; });
  if (graph.weighted)
    write("/weight", [&](LocalId /*row*/, std::uint64_t entry) { return graph.adjacency->weights[entry]; });
  store.write_array<std::uint64_t>(group + "/end", {ends.data(), graph.comm.is_root() ? ends.size() : 0});
}

Nonzeros read_slab(const Communicator& comm, const std::vector<std::string>& files, const std::string& group,
                   bool weighted) {
  Nonzeros slab;
  for (const std::string& file : files) {
    const StoreReader store(comm, file);
    const std::string damaged = fmt::format("{}: /{} is damaged; run partition again", file, group);
    const auto rank = static_cast<std::size_t>(comm.rank());
    const Counts ends = comm.gather_all(store.read_array<std::uint64_t>(group + "/end"));
    require_input(
        ends.size() == static_cast<std::size_t>(comm.size()) && std::is_sorted(ends.begin(), ends.end()),
        damaged);
    const Share mine{rank > 0 ? ends[rank - 1] : 0, ends[rank]};
    const auto append = [&](const char* name, auto& values) {
      const ArrayShape shape = store.shape(group + name);
      require_input(shape.rows == ends.back() && shape.width == 1, damaged);
      const std::size_t before = values.size();
      agree(comm, [&] { values.resize(before + mine.size()); });
      store.read_rows(group + name, mine, values.data() + before);
    };
    append("/row", slab.rows);
    append("/column", slab.columns);
    if (weighted) append("/weight", slab.weights);
  }
  return slab;
}

}  // namespace residua
