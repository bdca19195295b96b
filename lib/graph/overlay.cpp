#include "graph/overlay.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

namespace residua {
namespace {

/// Orders vertices as a graph's local ids do.
class LocalOrder {
 public:
  explicit LocalOrder(const Communicator& comm) : rank_(comm.rank()), ranks_(comm.size()) {}

  bool operator()(VertexId first, VertexId second) const {
    return ranks_ == 1 ? first < second : std::pair(group(first), first) < std::pair(group(second), second);
  }
  [[nodiscard]] bool owns(VertexId id) const { return group(id) < 0; }

 private:
  [[nodiscard]] int group(VertexId id) const {
    const int home = home_rank(id, ranks_);
    return home == rank_ ? -1 : home;
  }

  int rank_;
  int ranks_;
};

/// Reads a graph's rows in the local ids of one that has all its vertices.
class MappedRows {
 public:
  MappedRows(const Graph& graph, const Graph& larger) : graph_(graph), map_(match_vertices(graph, larger)) {}

  /// Vertices must be asked for in ascending order.
  const std::vector<LocalId>& row(LocalId vertex) {
    row_.clear();
    if (next_ < graph_.owned() && map_[next_] == vertex) {
      for (const LocalId column : graph_.neighbours(next_++)) row_.push_back(map_[column]);
    }
    return row_;
  }

 private:
  const Graph& graph_;
  Buffer<LocalId> map_;
  LocalId next_ = 0;
  std::vector<LocalId> row_;
};

/// Collective. Gives a graph that has its ids its rows, none of them empty, and its counts.
void finish(Graph& graph, Adjacency rows) {
  graph.adjacency = std::make_shared<Adjacency>(std::move(rows));
  const Span<const VertexId> ids = graph.owned_ids();
  const auto twins = std::count_if(ids.begin(), ids.end(), [&](VertexId id) {
    return graph.kind == GraphKind::directed && is_target(id) && graph.find_owned(without_role(id));
  });
  graph.counts.connected = graph.comm.sum<std::uint64_t>(ids.size());
  graph.counts.vertices = graph.counts.connected - graph.comm.sum(static_cast<std::uint64_t>(twins));
  graph.counts.edges = graph.comm.sum(graph.adjacency->offsets.back()) / 2;
}

}  // namespace

Buffer<LocalId> match_vertices(const Graph& from, const Graph& to) {
  const LocalOrder before(from.comm);
  Buffer<LocalId> places(from.ids.size());
  std::size_t place = 0;
  for (std::size_t vertex = 0; vertex < places.size(); ++vertex) {
    const VertexId id = from.ids[vertex];
    while (place < to.ids.size() && to.ids[place] != id && before(to.ids[place], id)) ++place;
    places[vertex] = place < to.ids.size() && to.ids[place] == id ? static_cast<LocalId>(place++) : kNotLocal;
  }
  return places;
}

void count_common_entries(const Graph& graph, const Graph& other, Span<std::uint16_t> counts) {
  const Buffer<LocalId> in_graph = match_vertices(other, graph);
  const auto spare = static_cast<LocalId>(graph.ids.size());
  Buffer<LocalId> last_neighbour(std::size_t{spare} + 1, kNotLocal);
  const Adjacency& rows = *graph.adjacency;
  for (LocalId theirs = 0; theirs < other.owned(); ++theirs) {
    const LocalId vertex = in_graph[theirs];
    if (vertex == kNotLocal) continue;
    for (const LocalId column : other.neighbours(theirs))
      last_neighbour[std::min(in_graph[column], spare)] = vertex;
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      counts[entry] =
          static_cast<std::uint16_t>(counts[entry] + (last_neighbour[rows.columns[entry]] == vertex));
    }
  }
}

Graph unite(const Graph& first, const Graph& second) {
  const LocalOrder before(first.comm);
  Graph both{first.comm, first.kind, false, {}, {}, nullptr};
  both.ids.reserve(first.ids.size() + second.ids.size());
  std::set_union(first.ids.begin(), first.ids.end(), second.ids.begin(), second.ids.end(),
                 std::back_inserter(both.ids), before);
  const auto ghosts =
      std::partition_point(both.ids.begin(), both.ids.end(), [&](VertexId id) { return before.owns(id); });
  const auto owned = narrow<LocalId>(ghosts - both.ids.begin());

  MappedRows left(first, both);
  MappedRows right(second, both);
  Adjacency rows;
  rows.offsets.reserve(std::size_t{owned} + 1);
  rows.columns.resize(first.adjacency->columns.size() + second.adjacency->columns.size());
  auto end = rows.columns.begin();
  for (LocalId vertex = 0; vertex < owned; ++vertex) {
    const std::vector<LocalId>& one = left.row(vertex);
    const std::vector<LocalId>& other = right.row(vertex);
    end = std::set_union(one.begin(), one.end(), other.begin(), other.end(), end);
    rows.offsets.push_back(static_cast<std::uint64_t>(end - rows.columns.begin()));
  }
  rows.columns.resize(rows.offsets.back());
  finish(both, std::move(rows));
  return both;
}

Graph reweigh(const Graph& graph, Buffer<double> weights) {
  const bool weighted = graph.comm.any(!weights.empty());
  Adjacency rows{graph.adjacency->offsets, graph.adjacency->columns, std::move(weights)};
  return {graph.comm,   graph.kind, weighted,
          graph.counts, graph.ids,  std::make_shared<Adjacency>(std::move(rows))};
}

Graph select_edges(const Graph& graph, Span<const std::uint8_t> kept) {
  const Adjacency& all = *graph.adjacency;
  Graph selected{graph.comm, graph.kind, graph.weighted, {}, {}, nullptr};
  Adjacency rows;
  rows.columns.reserve(all.columns.size());
  rows.weights.reserve(all.weights.size());
  Buffer<LocalId> renumbered(graph.ids.size(), kNotLocal);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = all.offsets[vertex]; entry < all.offsets[vertex + 1]; ++entry) {
      if (kept[entry] == 0) continue;
      renumbered[vertex] = renumbered[all.columns[entry]] = 0;
      rows.columns.push_back(all.columns[entry]);
      if (graph.weighted) rows.weights.push_back(all.weights[entry]);
    }
    if (rows.columns.size() > rows.offsets.back()) rows.offsets.push_back(rows.columns.size());
  }
  for (std::size_t vertex = 0; vertex < renumbered.size(); ++vertex) {
    if (renumbered[vertex] == kNotLocal) continue;
    renumbered[vertex] = static_cast<LocalId>(selected.ids.size());
    selected.ids.push_back(graph.ids[vertex]);
  }
  for (LocalId& column : rows.columns) column = renumbered[column];
  finish(selected, std::move(rows));
  return selected;
}

}  // namespace residua
