#include "subgraphs/baselines/truss_edges.hpp"

#include <algorithm>
#include <limits>
#include <utility>

#include "core/homes.hpp"
#include "graph/halo.hpp"
#include "graph/neighbourhoods.hpp"

namespace residua {
namespace {

/// Calls `visit` for the neighbours above a fetched vertex, ascending by id.
template <class Visit>
void for_each_above(const Neighbourhoods& rows, Slot vertex, const Visit& visit) {
  for (const Slot other : rows.row(vertex).neighbours) {
    if (std::pair(rows.degree(vertex), rows.id(vertex)) < std::pair(rows.degree(other), rows.id(other)))
      visit(other);
  }
}

/// Collective. Introduces each copy and its original to one another. `starts` gives each owned vertex's
/// edges.
void link_copies(const Graph& graph, const Buffer<LocalId>& starts, TrussEdges& held) {
  struct Request {
    VertexId low, high;
    TrussEdges::Address place;
  };
  const auto copy = [&](std::size_t item) { return held.edges[held.owned + item]; };
  const Router router = route_home(graph.comm, held.edges.size() - held.owned,
                                   [&](std::size_t item) { return held.ids[copy(item).low]; });
  const auto rank = static_cast<std::uint32_t>(graph.comm.rank());
  const Buffer<Request> requests = router.send_each([&](std::size_t item) {
    return Request{
        held.ids[copy(item).low], held.ids[copy(item).high], {rank, narrow<LocalId>(held.owned + item)}};
  });
  Buffer<TrussEdges::Address> replies;
  for (const Request& request : requests) {
    const LocalId vertex = *graph.find_owned(request.low);
    const TrussEdges::Edge* first = held.edges.data();
    const auto edge = static_cast<LocalId>(
        std::partition_point(first + starts[vertex], first + starts[vertex + 1],
                             [&](TrussEdges::Edge each) { return held.ids[each.high] < request.high; }) -
        first);
    replies.push_back({rank, edge});
    held.copies.push_back({edge, request.place});
  }
  held.originals = router.reply(replies);
  std::sort(held.copies.begin(), held.copies.end(),
            [](const TrussEdges::Copy& a, const TrussEdges::Copy& b) { return a.edge < b.edge; });
}

}  // namespace

TrussEdges::TrussEdges(const Graph& graph) {
  Buffer<std::uint32_t> degrees(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) degrees[vertex] = graph.degree(vertex);
  Halo(graph).extend(degrees);
  NeighbourhoodSource source{degrees, {}, {}};
  source.row_limit = source.upward_to = std::numeric_limits<std::int32_t>::max();
  Neighbourhoods rows(graph, source);

  std::vector<Slot> mine;
  for (const VertexId id : graph.owned_ids()) mine.push_back(rows.slot(id));
  rows.fetch(mine);
  Buffer<LocalId> starts = {0};
  Buffer<std::uint8_t> is_upper(rows.slots(), 0);
  for (const Slot vertex : mine) {
    for_each_above(rows, vertex, [&](Slot other) {
      edges.push_back({vertex, other});
      is_upper[other] = 1;
    });
    starts.push_back(narrow<LocalId>(edges.size()));
  }
  owned = starts.back();

  std::vector<Slot> foreign;
  for (Slot vertex = 0; vertex < is_upper.size(); ++vertex) {
    ids.push_back(rows.id(vertex));
    if (is_upper[vertex] != 0 && home_rank(ids.back(), graph.comm.size()) != graph.comm.rank())
      foreign.push_back(vertex);
  }
  rows.fetch(foreign);
  for (const Slot vertex : foreign) {
    for_each_above(rows, vertex, [&](Slot other) {
      if (other < is_upper.size() && is_upper[other] != 0) edges.push_back({vertex, other});
    });
  }
  link_copies(graph, starts, *this);
}

}  // namespace residua
