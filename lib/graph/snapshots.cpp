#include "graph/snapshots.hpp"

#include <algorithm>
#include <cstring>
#include <limits>

namespace residua {
namespace {

constexpr std::uint32_t kSkipped = std::numeric_limits<std::uint32_t>::max();

std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

RowDigest digest_of(const EdgeList& edges, std::size_t row) {
  const std::uint64_t weight = edges.weighted ? bits_of(edges.weight[row]) : 0;
  const std::uint64_t when = mix_bits(mix_bits(bits_of(edges.time[row])) + weight);
  return {1, mix_bits(mix_bits(when + edges.source[row]) + edges.target[row])};
}

/// Collective.
void sum_over_ranks(const Communicator& comm, std::vector<RowDigest>& digests) {
  for (const auto field : {&RowDigest::rows, &RowDigest::hash}) {
    std::vector<std::uint64_t> sums;
    for (const RowDigest& digest : digests) sums.push_back(digest.*field);
    comm.sum_each(sums);
    for (std::size_t index = 0; index < sums.size(); ++index) digests[index].*field = sums[index];
  }
}

}  // namespace

SnapshotRows cut_into_snapshots(const Communicator& comm, EdgeList edges, const TimeGrid& grid,
                                std::uint32_t count, double skip_until) {
  SnapshotRows cut{std::vector<EdgeList>(count), std::vector<RowDigest>(count),
                   std::vector<double>(count, std::numeric_limits<double>::lowest()),
                   std::vector<RowDigest>(count)};
  release(edges.declared);
  Buffer<std::uint32_t> places(edges.size());
  std::uint32_t snapshot = 0;
  for (std::size_t row = 0; row < places.size(); ++row) {
    const double time = edges.time[row];
    if (row == 0 || time != edges.time[row - 1])
      snapshot = static_cast<std::uint32_t>(grid.snapshot_of(time));
    const bool skipped = time <= skip_until;
    places[row] = skipped ? kSkipped : snapshot;
    (skipped ? cut.skipped : cut.digests)[snapshot] += digest_of(edges, row);
    cut.latest[snapshot] = std::max(cut.latest[snapshot], time);
  }
  release(edges.time);

  const auto deal = [&](auto column) {
    for (std::uint32_t index = 0; index < count; ++index)
      (cut.rows[index].*column).reserve(cut.digests[index].rows);
    for (std::size_t row = 0; row < places.size(); ++row) {
      if (places[row] != kSkipped) (cut.rows[places[row]].*column).push_back((edges.*column)[row]);
    }
    release(edges.*column);
  };
  deal(&EdgeList::source);
  deal(&EdgeList::target);
  if (edges.weighted) deal(&EdgeList::weight);
  for (EdgeList& rows : cut.rows) rows.weighted = edges.weighted;

  sum_over_ranks(comm, cut.digests);
  sum_over_ranks(comm, cut.skipped);
  for (std::uint32_t index = 0; index < count; ++index) {
    if (cut.digests[index].rows > 0) cut.latest[index] = comm.max(cut.latest[index]);
  }
  return cut;
}

EdgeList rows_of(const Graph& graph) {
  const Adjacency& adjacency = *graph.adjacency;
  EdgeList edges;
  edges.weighted = graph.weighted;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId id = graph.ids[vertex];
    for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
      const VertexId other = graph.ids[adjacency.columns[entry]];
      if (graph.kind == GraphKind::undirected ? other < id : is_target(id)) continue;
      edges.source.push_back(id);
      edges.target.push_back(without_role(other));
      if (graph.weighted) edges.weight.push_back(adjacency.weights[entry]);
    }
  }
  return edges;
}

}  // namespace residua
