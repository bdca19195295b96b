#include "partition/slabs.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "core/exchange.hpp"
#include "core/team.hpp"
#include "io/store.hpp"

namespace residua {
namespace {

using Counts = std::vector<std::uint64_t>;

/// Collective. Sends each entry to the rank that writes its place in the file. This rank has `mine[s]`
/// entries of the file's slab s, which ends at `ends[s]`.
Router route_to_writers(const Communicator& comm, const Buffer<std::uint32_t>& slab_of_entry,
                        const Counts& mine, const Counts& ends) {
  Counts next(ends.size());
  MPI_Scan(mine.data(), next.data(), narrow<int>(mine.size()), MPI_UINT64_T, MPI_SUM, comm.handle());
  for (std::size_t slab = 0; slab < ends.size(); ++slab)
    next[slab] += (slab > 0 ? ends[slab - 1] : 0) - mine[slab];
  const std::uint64_t per_writer =
      (ends.empty() ? 0 : ends.back()) / static_cast<std::uint64_t>(comm.size()) + 1;
  return {comm, slab_of_entry.size(),
          [&](std::size_t entry) { return next[slab_of_entry[entry]]++ / per_writer; }};
}

/// Where a rank's slab lies.
struct SlabPlace {
  std::size_t file = 0;
  Share rows;
};

/// Collective. An empty slab is said to be in the first file.
SlabPlace find_slab(const Communicator& comm, const std::vector<std::string>& files, const std::string& group,
                    const std::vector<const char*>& arrays) {
  const auto ranks = static_cast<std::size_t>(comm.size());
  const auto rank = static_cast<std::size_t>(comm.rank());
  SlabPlace place;
  for (std::size_t file = 0; file < files.size(); ++file) {
    const StoreReader store(comm, files[file]);
    const std::string damaged = fmt::format("{}: /{} is damaged; run partition again", files[file], group);
    const auto has_list = [&](const char* name, std::uint64_t rows) {
      const ArrayShape shape = store.shape(group + name);
      return shape.rows == rows && shape.width == 1;
    };
    require_input(has_list("/end", ranks), damaged);
    Counts ends(comm.is_root() ? ranks : 0);
    store.read_rows(group + "/end", {0, ends.size()}, ends.data());
    comm.broadcast(ends);
    require_input(std::is_sorted(ends.begin(), ends.end()), damaged);
    for (const char* name : arrays) require_input(has_list(name, ends.back()), damaged);
    const Share mine{rank > 0 ? ends[rank - 1] : 0, ends[rank]};
    require_input(!comm.any(mine.size() > 0 && place.rows.size() > 0), damaged);
    if (mine.size() > 0) place = {file, mine};
  }
  return place;
}

}  // namespace

Slabs::Slabs(const Graph& graph, int count,
             const std::function<std::uint32_t(LocalId row, LocalId column)>& slab_of)
    : graph_(graph), starts_(static_cast<std::size_t>(count) + 1) {
  Buffer<std::uint32_t> slabs(graph.adjacency->columns.size());
  std::size_t entry = 0;
  for (LocalId row = 0; row < graph.owned(); ++row) {
    for (const LocalId column : graph.neighbours(row)) {
      const std::uint32_t slab = slabs[entry++] = slab_of(row, column);
      if (slab != kNone) ++starts_[slab + 1];
    }
  }
  std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
  entries_.resize(starts_.back());
  Counts next = starts_;
  entry = 0;
  for (LocalId row = 0; row < graph.owned(); ++row) {
    for (LocalId place = 0; place < graph.degree(row); ++place) {
      if (const std::uint32_t slab = slabs[entry++]; slab != kNone) entries_[next[slab]++] = {row, place};
    }
  }
}

void Slabs::write(StoreWriter& store, const std::string& group, Share chosen) const {
  const Communicator& comm = graph_.comm;
  const Span<const Entry> entries(entries_.data() + starts_[chosen.first],
                                  starts_[chosen.last] - starts_[chosen.first]);
  // From here on, slabs count from the first that is chosen.
  Counts mine(chosen.size());
  Buffer<std::uint32_t> slabs;
  slabs.reserve(entries.size());
  for (std::uint32_t slab = 0; slab < mine.size(); ++slab) {
    mine[slab] = starts_[chosen.first + slab + 1] - starts_[chosen.first + slab];
    slabs.insert(slabs.end(), mine[slab], slab);
  }
  Counts ends = mine;
  comm.sum_each(ends);
  std::partial_sum(ends.begin(), ends.end(), ends.begin());
  const Router router = route_to_writers(comm, slabs, mine, ends);
  slabs = router.send(slabs);
  Counts starts(ends.size());
  for (const std::uint32_t slab : slabs) ++starts[slab];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), std::uint64_t{0});

  const Adjacency& adjacency = *graph_.adjacency;
  const auto write_array = [&](const char* name, const auto& value_of) {
    const auto arrivals = router.send_each([&](std::size_t item) {
      return value_of(entries[item].row, adjacency.offsets[entries[item].row] + entries[item].place);
    });
    std::decay_t<decltype(arrivals)> sorted(arrivals.size());
    Counts next = starts;
    for (std::size_t item = 0; item < arrivals.size(); ++item) sorted[next[slabs[item]]++] = arrivals[item];
    store.write_array<typename decltype(sorted)::value_type>(group + name, sorted);
  };
  write_array("/row", [&](LocalId row, std::uint64_t /*entry*/) { return graph_.ids[row]; });
  write_array("/column",
              [&](LocalId /*row*/, std::uint64_t entry) { return graph_.ids[adjacency.columns[entry]]; });
  if (graph_.weighted)
    write_array("/weight", [&](LocalId /*row*/, std::uint64_t entry) { return adjacency.weights[entry]; });

  // The slabs of other files are empty here.
  ends.insert(ends.begin(), chosen.first, 0);
  ends.resize(comm.is_root() ? starts_.size() - 1 : 0, ends.empty() ? 0 : std::uint64_t{ends.back()});
  store.write_array<std::uint64_t>(group + "/end", ends);
}

Nonzeros read_slab(const Communicator& comm, const std::vector<std::string>& files, const std::string& group,
                   bool weighted) {
  std::vector<const char*> arrays = {"/row", "/column"};
  if (weighted) arrays.push_back("/weight");
  const SlabPlace place = find_slab(comm, files, group, arrays);
  Nonzeros slab;
  const Team readers(comm, narrow<int>(place.file));
  readers.run([&] {
    const StoreReader store(readers.comm(), files[place.file]);
    const auto read = [&](const char* name, auto& values) {
      agree(readers.comm(), [&] { values.resize(place.rows.size()); });
      store.read_rows(group + name, place.rows, values.data());
    };
    read("/row", slab.rows);
    read("/column", slab.columns);
    if (weighted) read("/weight", slab.weights);
  });
  return slab;
}

}  // namespace residua
