#include "links/network.hpp"

#include <algorithm>
#include <vector>

#include "links/queries.hpp"

namespace residua::links {
namespace {

/// Drops the ghosts that no row names, which a `Graph` may not have. The rest keep their order.
void drop_unused_ghosts(Adjacency& adjacency, Buffer<VertexId>& ids) {
  Buffer<LocalId> places(ids.size(), kAbsent);
  for (const LocalId column : adjacency.columns) places[column] = 0;
  LocalId kept = 0;
  for (LocalId vertex = 0; vertex < places.size(); ++vertex) {
    if (vertex >= adjacency.rows() && places[vertex] == kAbsent) continue;
    ids[kept] = ids[vertex];
    places[vertex] = kept++;
  }
  ids.resize(kept);
  for (LocalId& column : adjacency.columns) column = places[column];
}

}  // namespace

Network::Network(Graph graph)
    : graph_(std::move(graph)),
      owned_(graph_.owned()),
      finder_(graph_.ids),
      halo_(graph_),
      strengths_(by_owned([&](LocalId vertex) { return graph_.strength(vertex); })) {}

std::optional<std::uint64_t> Network::entry_of(Pair pair) const {
  const LocalId vertex = find_owned(pair.source);
  if (vertex == kAbsent) return std::nullopt;
  const LocalId other = finder_(pair.target);
  const Span<const LocalId> row = graph_.neighbours(vertex);
  const LocalId* found = std::lower_bound(row.begin(), row.end(), other);
  if (found == row.end() || *found != other) return std::nullopt;
  return static_cast<std::uint64_t>(found - adjacency().columns.data());
}

double Network::heaviest_link(LocalId vertex) const {
  if (degree(vertex) == 0) return 0;
  if (!graph_.weighted) return 1;
  const double* weights = &adjacency().weights[adjacency().offsets[vertex]];
  return *std::max_element(weights, weights + degree(vertex));
}

double Network::lightest_link() const {
  const Buffer<double>& weights = adjacency().weights;
  if (!graph_.weighted) return 1;
  return comm().min(weights.empty() ? kInfinity : *std::min_element(weights.begin(), weights.end()));
}

Buffer<double> Network::sum_over_neighbours(Buffer<double> values, bool weighted) const {
  halo_.extend(values);
  const Adjacency& rows = adjacency();
  return by_owned([&](LocalId vertex) {
    double sum = 0;
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      sum += values[rows.columns[entry]] * (weighted ? rows.weight(entry) : 1);
    }
    return sum;
  });
}

Buffer<double> Network::walk_counts(std::size_t length, double hub_degree) const {
  Buffer<double> counts = by_owned([&](LocalId vertex) { return length == 0 ? 0 : degree(vertex); });
  const auto through = [&](LocalId vertex) {
    const LocalId next = onward_vertex(vertex);
    return 1 + (next == kAbsent || whole_degree(vertex) > hub_degree ? 0 : counts[next]);
  };
  for (std::size_t step = 1; step < length; ++step) counts = sum_over_neighbours(by_owned(through), false);
  return counts;
}

SharedNetwork Network::without(const Pairs& links) const {
  const Adjacency& rows = adjacency();
  Pairs both_ways = links;
  for (const Pair link : links) both_ways.push_back(link.reversed());
  std::vector<bool> dropped(rows.columns.size());
  for (const Pair link : deliver(comm(), std::move(both_ways))) {
    if (const std::optional<std::uint64_t> entry = entry_of(link)) dropped[*entry] = true;
  }
  auto kept = std::make_shared<Adjacency>();
  Graph graph = graph_;
  graph.counts.connected = 0;
  for (LocalId vertex = 0; vertex < owned_; ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      if (dropped[entry]) continue;
      kept->columns.push_back(rows.columns[entry]);
      if (!rows.weights.empty()) kept->weights.push_back(rows.weights[entry]);
    }
    kept->offsets.push_back(kept->columns.size());
    graph.counts.connected += kept->length(vertex) > 0 ? 1 : 0;
  }
  graph.counts.connected = comm().sum(graph.counts.connected);
  graph.counts.edges = comm().sum<std::uint64_t>(kept->columns.size()) / 2;
  drop_unused_ghosts(*kept, graph.ids);
  graph.adjacency = std::move(kept);
  return std::make_shared<const Network>(std::move(graph));
}

}  // namespace residua::links
