#include "model/groups.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "core/error.hpp"
#include "core/homes.hpp"
#include "graph/halo.hpp"
#include "graph/totals.hpp"

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 6;

/// Entries of a matrix over groups, as `compress` takes them.
struct PairWeights {
  Buffer<std::uint64_t> pairs;
  Buffer<double> weights;

  void add(std::uint32_t row, std::uint32_t column, double weight) {
    pairs.push_back(pack_entry(row, column));
    weights.push_back(weight);
  }
};

/// The owned vertices, ordered by group.
Buffer<LocalId> order_by_group(const Groups& groups) {
  std::vector<std::size_t> next(std::size_t{groups.count} + 1);
  for (const std::uint32_t group : groups.of) ++next[group + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Buffer<LocalId> order(groups.of.size());
  for (LocalId vertex = 0; vertex < order.size(); ++vertex) order[next[groups.of[vertex]]++] = vertex;
  return order;
}

/// Sums the owned vertices' rows a group at a time, so memory grows with the pairs that occur.
PairWeights sum_own_rows(const Graph& graph, const Groups& groups, const Buffer<std::uint32_t>& by_local_id) {
  const Adjacency& edges = *graph.adjacency;
  const Buffer<LocalId> order = order_by_group(groups);
  std::vector<double> sums(groups.count);
  std::vector<std::uint32_t> touched;
  PairWeights result;
  for (std::size_t place = 0; place < order.size(); ++place) {
    if (place + 2 * kLookAhead < order.size()) {
      __builtin_prefetch(edges.row(order[place + 2 * kLookAhead]).data());
      for (const LocalId other : edges.row(order[place + kLookAhead]))
        __builtin_prefetch(&by_local_id[other]);
    }
    const LocalId vertex = order[place];
    for (std::uint64_t entry = edges.offsets[vertex]; entry < edges.offsets[vertex + 1]; ++entry) {
      const std::uint32_t other = by_local_id[edges.columns[entry]];
      if (sums[other] == 0) touched.push_back(other);
      sums[other] += edges.weight(entry);
    }
    if (place + 1 < order.size() && groups.of[order[place + 1]] == groups.of[vertex]) continue;
    for (const std::uint32_t other : touched)
      result.add(groups.of[vertex], other, std::exchange(sums[other], 0));
    touched.clear();
  }
  return result;
}

/// Collective. Each row is summed on one rank first, so that no rank receives an entry once from every other.
Adjacency sum_over_ranks(const Communicator& comm, const PairWeights& mine, std::uint32_t rows) {
  const Router router =
      route_home(comm, mine.pairs.size(), [&](std::size_t item) { return mine.pairs[item] >> 32; });
  Buffer<std::uint64_t> arrivals = router.send(mine.pairs);
  const Adjacency share = compress(std::move(arrivals), router.send(mine.weights), rows, false);
  require_input(comm.sum<std::uint64_t>(share.columns.size()) <= Groups::kMostPairs,
                "edges join more than " + std::to_string(Groups::kMostPairs) +
                    " ordered pairs of categories; choose a coarser --category");
  Buffer<std::uint64_t> own_pairs;
  for (LocalId row = 0; row < rows; ++row) {
    for (const LocalId column : share.row(row)) own_pairs.push_back(pack_entry(row, column));
  }
  const std::vector<std::uint64_t> pairs = comm.gather_all(own_pairs);
  const std::vector<double> weights = comm.gather_all(share.weights);
  return compress({pairs.begin(), pairs.end()}, {weights.begin(), weights.end()}, rows, false);
}

Groups split_by_role(const Graph& graph, std::uint32_t per_role, Buffer<std::uint32_t> codes) {
  if (graph.kind == GraphKind::undirected) return {per_role, per_role, std::move(codes)};
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (is_target(graph.ids[vertex])) codes[vertex] += per_role;
  }
  return {per_role, 2 * per_role, std::move(codes)};
}

}  // namespace

Groups group_by_category(const Graph& graph, const Categories& categories) {
  const auto labels = narrow<std::uint32_t>(categories.labels.size());
  Buffer<std::uint32_t> codes = categories.codes;
  const bool missing = graph.comm.any(std::count(codes.begin(), codes.end(), Categories::kMissing) > 0);
  std::replace(codes.begin(), codes.end(), Categories::kMissing, labels);
  return split_by_role(graph, missing || labels == 0 ? labels + 1 : labels, std::move(codes));
}

Groups group_by_role(const Graph& graph) {
  return split_by_role(graph, 1, Buffer<std::uint32_t>(graph.owned(), 0));
}

std::vector<double> sum_by_group(const Communicator& comm, const Groups& groups, Span<const double> values) {
  std::vector<double> sums(groups.count);
  for (std::size_t vertex = 0; vertex < values.size(); ++vertex) sums[groups.of[vertex]] += values[vertex];
  comm.sum_each(sums);
  return sums;
}

Adjacency weight_between_groups(const Graph& graph, const Groups& groups) {
  if (groups.per_role == 1) {
    const double volume = volume_of(graph);
    if (volume == 0) return compress({}, {}, groups.count, false);
    if (groups.count == 1) return {{0, 1}, {0}, {volume}};
    return {{0, 1, 2}, {1, 0}, {volume / 2, volume / 2}};
  }
  Buffer<std::uint32_t> by_local_id = groups.of;
  Halo(graph).extend(by_local_id);
  return sum_over_ranks(graph.comm, sum_own_rows(graph, groups, by_local_id), groups.count);
}

}  // namespace residua
