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

/// Reads a graph's rows in the local ids of another, which has all the vertices that matter.
class MappedRows {
 public:
  MappedRows(const Graph& graph, const Graph& other) : graph_(graph), map_(match_vertices(graph, other)) {}

  /// The entries of a vertex of the other graph. Vertices must be asked for in ascending order.
  Share row(LocalId vertex) {
    while (next_ < graph_.owned() && map_[next_] == kNotLocal) ++next_;
    if (next_ == graph_.owned() || map_[next_] != vertex) return {};
    ++next_;
    return {graph_.adjacency->offsets[next_ - 1], graph_.adjacency->offsets[next_]};
  }

  [[nodiscard]] LocalId column(std::uint64_t entry) const { return map_[columns_[entry]]; }

  /// Adds `count(vertex)` of each of its vertices to that of the other graph.
  template <class Count>
  void add_by_vertex(Buffer<std::uint16_t>& sums, const Count& count) const {
    for (std::size_t vertex = 0; vertex < map_.size(); ++vertex) {
      if (map_[vertex] != kNotLocal) sums[map_[vertex]] += count(vertex);
    }
  }

 private:
  const Graph& graph_;
  const LocalId* columns_ = graph_.adjacency->columns.data();
  Buffer<LocalId> map_;
  LocalId next_ = 0;
};

/// Merges counted rows with rows that count once, and drops the entries whose count is 0. The counts of the
/// result replace `counts`.
Adjacency merge_rows(MappedRows& old, MappedRows& added, LocalId owned, std::size_t most,
                     Buffer<std::uint16_t>& counts) {
  Adjacency rows;
  rows.offsets.reserve(std::size_t{owned} + 1);
  rows.columns.resize(most);
  Buffer<std::uint16_t> merged(most);
  std::size_t size = 0;
  for (LocalId vertex = 0; vertex < owned; ++vertex) {
    Share kept = old.row(vertex);
    Share fresh = added.row(vertex);
    while (kept.size() > 0 || fresh.size() > 0) {
      // An emptied entry may lead to a vertex that is gone, so it is passed over before any comparison.
      const bool emptied = kept.size() > 0 && counts[kept.first] == 0;
      const LocalId one = kept.size() > 0 ? old.column(kept.first) : kNotLocal;
      const LocalId other = fresh.size() > 0 ? added.column(fresh.first) : kNotLocal;
      const bool from_kept = emptied || one <= other;
      const bool from_fresh = !emptied && other <= one;
      rows.columns[size] = std::min(one, other);
      merged[size] = static_cast<std::uint16_t>((from_kept ? counts[kept.first] : 0) + (from_fresh ? 1 : 0));
      size += emptied ? 0 : 1;
      kept.first += from_kept ? 1 : 0;
      fresh.first += from_fresh ? 1 : 0;
    }
    rows.offsets.push_back(size);
  }
  rows.columns.resize(size);
  merged.resize(size);
  counts.swap(merged);
  return rows;
}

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

Overlay::Overlay(const Graph& first)
    : pattern_(first),
      entry_counts_(first.adjacency->columns.size(), 1),
      vertex_counts_(first.ids.size(), 1) {}

void Overlay::add(const Graph& graph) {
  const LocalOrder before(graph.comm);
  Buffer<VertexId> staying;
  staying.reserve(pattern_.ids.size());
  for (std::size_t vertex = 0; vertex < pattern_.ids.size(); ++vertex) {
    if (vertex_counts_[vertex] > 0) staying.push_back(pattern_.ids[vertex]);
  }
  Graph both{graph.comm, graph.kind, false, {}, {}, nullptr};
  both.ids.reserve(staying.size() + graph.ids.size());
  std::set_union(staying.begin(), staying.end(), graph.ids.begin(), graph.ids.end(),
                 std::back_inserter(both.ids), before);
  const auto ghosts =
      std::partition_point(both.ids.begin(), both.ids.end(), [&](VertexId id) { return before.owns(id); });

  MappedRows old(pattern_, both);
  MappedRows added(graph, both);
  Buffer<std::uint16_t> vertex_counts(both.ids.size(), 0);
  old.add_by_vertex(vertex_counts, [&](std::size_t vertex) { return vertex_counts_[vertex]; });
  added.add_by_vertex(vertex_counts, [](std::size_t /*vertex*/) { return std::uint16_t{1}; });
  finish(both, merge_rows(old, added, narrow<LocalId>(ghosts - both.ids.begin()),
                          entry_counts_.size() + graph.adjacency->columns.size(), entry_counts_));
  pattern_ = std::move(both);
  vertex_counts_.swap(vertex_counts);
  has_gaps_ = false;
}

void Overlay::remove(const Graph& graph) {
  for (const LocalId vertex : match_vertices(graph, pattern_)) --vertex_counts_[vertex];
  for_each_common_entry(graph, pattern_,
                        [&](std::uint64_t /*own*/, std::uint64_t entry) { --entry_counts_[entry]; });
  has_gaps_ = true;
}

Graph Overlay::counted() const {
  Graph all = reweigh(pattern_, Buffer<double>(entry_counts_.begin(), entry_counts_.end()));
  if (!has_gaps_) return all;
  Buffer<std::uint8_t> kept(entry_counts_.size());
  for (std::size_t entry = 0; entry < kept.size(); ++entry) kept[entry] = entry_counts_[entry] > 0 ? 1 : 0;
  return select_edges(all, kept);
}

Graph unite(const Graph& first, const Graph& second) {
  Overlay both(first);
  both.add(second);
  return both.pattern_;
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
