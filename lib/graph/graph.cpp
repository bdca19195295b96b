#include "graph/graph.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/homes.hpp"
#include "graph/counts.hpp"
#include "graph/id_index.hpp"
#include "graph/send_home.hpp"

namespace residua {
namespace {

constexpr std::size_t kLookAhead = 16;

void send_declared_home(const Communicator& comm, Buffer<VertexId>& declared) {
  declared =
      route_home(comm, declared.size(), [&](std::size_t item) { return declared[item]; }).send(declared);
}

/// Puts this rank's ids first and the others' after them by rank, and returns how many are this rank's.
LocalId order_by_home(const Communicator& comm, Buffer<VertexId>& ids) {
  if (comm.size() == 1) return narrow<LocalId>(ids.size());
  const auto group = [&](VertexId id) {
    const int home = home_rank(id, comm.size());
    return static_cast<std::size_t>(home + 1) * (home == comm.rank() ? 0 : 1);
  };
  std::vector<std::size_t> next(static_cast<std::size_t>(comm.size()) + 2);
  for (const VertexId id : ids) ++next[group(id) + 1];
  std::partial_sum(next.begin(), next.end(), next.begin());
  Buffer<VertexId> ordered(ids.size());
  for (const VertexId id : ids) ordered[next[group(id)]++] = id;
  ids.swap(ordered);
  return narrow<LocalId>(next[0]);
}

void count_vertices_and_edges(Graph& graph, std::uint64_t local_rows) {
  GraphCounts& counts = graph.counts;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId id = graph.ids[vertex];
    const bool second_role =
        graph.kind == GraphKind::directed && is_target(id) && graph.find_owned(without_role(id));
    counts.vertices += second_role ? 0 : 1;
    counts.connected += graph.degree(vertex) > 0 ? 1 : 0;
  }
  for (std::uint64_t* count : {&counts.vertices, &counts.connected, &counts.loops, &counts.weightless}) {
    *count = graph.comm.sum(*count);
  }
  counts.edges = graph.comm.sum<std::uint64_t>(graph.adjacency->columns.size()) / 2;
  counts.repeats = graph.comm.sum(local_rows) - counts.edges;
}

}  // namespace

double Graph::strength(LocalId vertex) const {
  if (!weighted) return degree(vertex);
  const double* weights = adjacency->weights.data();
  return std::accumulate(weights + adjacency->offsets[vertex], weights + adjacency->offsets[vertex + 1], 0.0,
                         [](double sum, double weight) { return sum + std::abs(weight); });
}

std::optional<LocalId> Graph::find_owned(VertexId id) const {
  const Span<const VertexId> mine = owned_ids();
  const VertexId* found = std::lower_bound(mine.begin(), mine.end(), id);
  if (found == mine.end() || *found != id) return std::nullopt;
  return static_cast<LocalId>(found - mine.begin());
}

Graph build_graph(const Communicator& comm, EdgeList edges, GraphKind kind) {
  Graph graph{comm, kind, edges.weighted, {}, {}, nullptr};
  release(edges.time);
  clean_rows(edges, kind, graph.counts);
  const std::uint64_t local_rows = edges.size();
  if (comm.size() > 1 && !edges.at_home) send_rows_home(comm, edges);
  if (comm.size() > 1) send_declared_home(comm, edges.declared);

  LocalId owned = 0;
  Buffer<std::uint64_t>& entries = edges.source;
  {
    IdIndex index({edges.source, edges.target, edges.declared});
    release(edges.declared);
    graph.ids = index.distinct();
    owned = order_by_home(comm, graph.ids);
    index.number(graph.ids);
    for (std::size_t row = 0; row < entries.size(); ++row) {
      if (row + kLookAhead < entries.size()) {
        index.prefetch(edges.source[row + kLookAhead]);
        index.prefetch(edges.target[row + kLookAhead]);
      }
      const LocalId source = index[edges.source[row]];
      const LocalId target = index[edges.target[row]];
      // Given both std::min and std::max, GCC branches on the order, which cannot be predicted.
      const LocalId lesser = std::min(source, target);
      entries[row] = pack_entry(lesser, source ^ target ^ lesser);
    }
    release(edges.target);
  }
  graph.adjacency =
      std::make_shared<Adjacency>(compress(std::move(entries), std::move(edges.weight), owned, true));
  count_vertices_and_edges(graph, local_rows);
  if (edges.at_home) graph.counts.repeats = 0;
  return graph;
}

}  // namespace residua
