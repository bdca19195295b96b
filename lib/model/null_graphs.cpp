#include "model/null_graphs.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <unordered_map>

#include "core/homes.hpp"
#include "graph/halo.hpp"
#include "model/edge_weights.hpp"

namespace residua {
namespace {

using Edge = NullGraphs::Edge;

constexpr std::uint64_t kBucketEdges = 4096;
constexpr std::uint64_t kSlotsPerEdge = 64;

/// A run is long enough to move an edge this many times on average, within the limit on its steps.
constexpr double kMovesPerEdge = 4;
constexpr double kMostSteps = 40;

/// How far ahead a pass over random places asks for them.
constexpr std::size_t kLookAhead = 24;

/// Where an edge would go. It moves only together with its partner, the edge that many places further on.
struct Move {
  VertexId source;
  VertexId target;
  int partner;
};

inline std::uint64_t pair_hash(VertexId a, VertexId b) {
  return mix_bits(mix_bits(std::min(a, b) + 1) + std::max(a, b));
}

inline std::uint64_t class_hash(const Edge& edge) {
  return mix_bits(mix_bits(pack_entry(edge.source_group, edge.target_group) + 1) +
                  static_cast<std::uint32_t>(edge.level));
}

bool same_class(const Edge& a, const Edge& b) {
  return a.source_group == b.source_group && a.target_group == b.target_group && a.level == b.level;
}

/// Collective. Each edge once, on either of its ends' ranks.
Buffer<Edge> list_edges(const Graph& graph, const Expectation& model) {
  Buffer<std::uint32_t> group = model.group;
  group.resize(graph.owned(), 0);
  Halo(graph).extend(group);
  const double mean_weight = edge_weights(graph).mean;
  const Adjacency& rows = *graph.adjacency;
  Buffer<Edge> edges;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      const LocalId other = rows.columns[entry];
      if (std::pair(group[vertex], graph.ids[vertex]) > std::pair(group[other], graph.ids[other])) continue;
      // Half an octave a level, offset so that round weights do not fall on a boundary.
      const double level = std::floor(2 * (std::log2(rows.weight(entry)) - std::log2(mean_weight)) + 0.37);
      edges.push_back({graph.ids[vertex], graph.ids[other], rows.weight(entry), group[vertex], group[other],
                       static_cast<std::int32_t>(level), 1});
    }
  }
  return edges;
}

/// Collective. A large class of edges is spread over the ranks, while a small one meets whole.
void count_buckets(const Communicator& comm, Buffer<Edge>& edges) {
  std::unordered_map<std::uint64_t, std::uint64_t> sizes;
  for (const Edge& edge : edges) ++sizes[class_hash(edge)];
  std::vector<std::uint64_t> classes;
  for (const auto& entry : sizes) classes.push_back(entry.first);
  const Router router = route_home(comm, classes.size(), [&](std::size_t item) { return classes[item]; });
  Buffer<std::uint64_t> arrivals = router.send(classes);
  const Buffer<std::uint64_t> shares =
      router.send_each([&](std::size_t item) { return sizes[classes[item]]; });
  std::unordered_map<std::uint64_t, std::uint64_t> totals;
  for (std::size_t item = 0; item < arrivals.size(); ++item) totals[arrivals[item]] += shares[item];
  for (std::uint64_t& item : arrivals) item = totals[item];
  const Buffer<std::uint64_t> replies = router.reply(arrivals);
  for (std::size_t item = 0; item < classes.size(); ++item) sizes[classes[item]] = replies[item];
  for (Edge& edge : edges)
    edge.buckets = static_cast<std::uint32_t>(sizes[class_hash(edge)] / kBucketEdges + 1);
}

/// An edge's bucket in the high 40 bits of a sort key, then its random place there. The low 32 bits are free.
inline hwy::uint128_t shuffle_key(const Edge& edge, RandomKey key) {
  RandomStream random = key.stream(pair_hash(edge.source, edge.target));
  const std::uint64_t bucket = mix_bits(class_hash(edge) + random.below(edge.buckets)) >> 24;
  const std::uint64_t place = random();
  return {place << 32, bucket << 24 | place >> 40};
}

/// Collective. Deals the edges to the ranks at random and shuffles them, so that neighbours in the list can
/// be offered to trade targets.
Buffer<Move> offer_trades(const Communicator& comm, Buffer<Edge>& edges, RandomKey key) {
  if (comm.size() > 1) {
    edges = route_home(comm, edges.size(), [&](std::size_t item) {
              return shuffle_key(edges[item], key).hi >> 24;
            }).send(edges);
  }
  const std::size_t count = narrow<std::uint32_t>(edges.size());
  Buffer<hwy::uint128_t> order(count);
  for (std::size_t item = 0; item < count; ++item) {
    order[item] = shuffle_key(edges[item], key);
    order[item].lo |= item;
  }
  hwy::Sorter()(order.data(), count, hwy::SortAscending());
  const auto edge_at = [&](std::size_t place) { return &edges[static_cast<std::uint32_t>(order[place].lo)]; };
  Buffer<Edge> shuffled(count);
  for (std::size_t place = 0; place < count; ++place) {
    const Edge* soon = edge_at(std::min(place + kLookAhead, count - 1));
    __builtin_prefetch(soon);
    __builtin_prefetch(&soon->buckets);
    Edge& edge = shuffled[place] = *edge_at(place);
    const bool turns = edge.source_group == edge.target_group && (order[place].lo >> 32 & 1) != 0;
    const VertexId change = turns ? edge.source ^ edge.target : 0;
    edge.source ^= change;
    edge.target ^= change;
  }
  edges = std::move(shuffled);

  Buffer<Move> moves(count);
  for (std::size_t place = 0; place < count; ++place) {
    const std::size_t next = place + 1;
    if (next == count || order[place].hi >> 24 != order[next].hi >> 24 ||
        !same_class(edges[place], edges[next])) {
      moves[place] = {edges[place].source, edges[place].target, 0};
      continue;
    }
    moves[place] = {edges[place].source, edges[next].target, 1};
    moves[next] = {edges[next].source, edges[place].target, -1};
    place = next;
  }
  return moves;
}

/// Collective. Offers each edge two new ends from its groups.
Buffer<Move> offer_new_ends(const VertexLottery& lottery, const Buffer<Edge>& edges, RandomKey key) {
  Buffer<VertexLottery::Ticket> tickets(2 * edges.size());
  for (std::size_t item = 0; item < edges.size(); ++item) {
    RandomStream random = key.stream(pair_hash(edges[item].source, edges[item].target));
    tickets[2 * item] = lottery.draw(edges[item].source_group, random);
    tickets[2 * item + 1] = lottery.draw(edges[item].target_group, random);
  }
  const Buffer<VertexId> ends = lottery.holders(tickets);
  Buffer<Move> moves(edges.size());
  for (std::size_t item = 0; item < edges.size(); ++item)
    moves[item] = {ends[2 * item], ends[2 * item + 1], 0};
  return moves;
}

/// Collective. Whether each claim, a number below `slots`, is the only one of its value on any rank.
Buffer<std::uint8_t> uncontested(const Communicator& comm, Buffer<std::uint64_t> claims,
                                 std::uint64_t slots) {
  const auto ranks = static_cast<std::uint64_t>(comm.size());
  const Router router(comm, claims.size(), [&](std::size_t item) { return claims[item] % ranks; });
  if (ranks > 1) claims = router.send_each([&](std::size_t item) { return claims[item] / ranks; });
  // Two bits a slot: claimed, and claimed again.
  Buffer<std::uint8_t> table(slots / ranks / 4 + 1, 0);
  const auto for_each_claim = [&](const auto& visit) {
    const Span<const std::uint64_t> all(claims);
    std::uint8_t* const cells = table.data();
    for (std::size_t item = 0; item < all.size(); ++item) {
      __builtin_prefetch(cells + all[std::min(item + kLookAhead, all.size() - 1)] / 4);
      visit(item, cells[all[item] / 4], all[item] % 4 * 2);
    }
  };
  for_each_claim([](std::size_t /*item*/, std::uint8_t& cell, std::uint64_t shift) {
    const auto claimed = static_cast<std::uint8_t>(1U << shift);
    cell |= static_cast<std::uint8_t>(claimed | (cell & claimed) << 1);
  });
  Buffer<std::uint8_t> alone(claims.size());
  for_each_claim([found = alone.data()](std::size_t item, std::uint8_t cell, std::uint64_t shift) {
    found[item] = (cell >> shift & 2) == 0 ? 1 : 0;
  });
  return router.reply(alone);
}

}  // namespace

NullGraphs::NullGraphs(const Graph& graph, const FittedModel& model, std::uint64_t seed)
    : comm_(graph.comm),
      kind_(graph.kind),
      weighted_(graph.weighted),
      edge_count_(graph.counts.edges),
      key_(seed, "null graphs"),
      declared_(graph.owned_ids().begin(), graph.owned_ids().end()),
      origin_(list_edges(graph, model.expectation)) {
  if (model.summary.matches_degrees) {
    count_buckets(comm_, origin_);
  } else {
    lottery_.emplace(graph, model.expectation);
  }
  Buffer<Edge> trial = origin_;
  const double moved = std::max(step(trial, key_.branch(0)), kMovesPerEdge / kMostSteps);
  release(trial);
  steps_ = static_cast<std::uint64_t>(std::ceil(kMovesPerEdge / moved));
  run(origin_, key_.branch(1));
}

// Every edge claims the pair it has and the pair it is offered, and a move is made if no other claims any of
// its pairs. That keeps the graph simple. The claims are the same after the step as before, so the same
// offers would undo it, which makes the chain reversible. Pairs that merely share a slot only cost some
// moves.
double NullGraphs::step(Buffer<Edge>& edges, RandomKey key) const {
  const Buffer<Move> moves =
      lottery_ ? offer_new_ends(*lottery_, edges, key) : offer_trades(comm_, edges, key);
  const std::uint64_t slots = kSlotsPerEdge * edge_count_;
  Buffer<std::uint64_t> claims(2 * edges.size());
  for (std::size_t item = 0; item < edges.size(); ++item) {
    claims[2 * item] = key.stream(~pair_hash(edges[item].source, edges[item].target)).below(slots);
    claims[2 * item + 1] = key.stream(~pair_hash(moves[item].source, moves[item].target)).below(slots);
  }
  const Buffer<std::uint8_t> alone = uncontested(comm_, std::move(claims), slots);
  const auto is_free = [&](std::size_t item) {
    const Move& move = moves[item];
    const bool loop =
        move.source == (kind_ == GraphKind::bipartite ? move.target : without_role(move.target));
    return alone[2 * item] != 0 && alone[2 * item + 1] != 0 && !loop;
  };
  std::uint64_t offered = 0;
  std::uint64_t made = 0;
  for (std::size_t item = 0; item < edges.size(); ++item) {
    offered += lottery_ || moves[item].partner != 0 ? 1 : 0;
    if (!is_free(item) || !is_free(item + static_cast<std::size_t>(moves[item].partner))) continue;
    edges[item].source = moves[item].source;
    edges[item].target = moves[item].target;
    ++made;
  }
  offered = comm_.sum(offered);
  return offered == 0 ? 1 : static_cast<double>(comm_.sum(made)) / static_cast<double>(offered);
}

void NullGraphs::run(Buffer<Edge>& edges, RandomKey key) const {
  for (std::uint64_t index = 0; index < steps_; ++index) step(edges, key.branch(index));
}

Graph NullGraphs::draw(std::uint64_t index) const {
  Buffer<Edge> edges = origin_;
  run(edges, key_.branch(index + 2));
  EdgeList rows;
  rows.weighted = weighted_;
  rows.declared = declared_;
  rows.source.reserve(edges.size());
  rows.target.reserve(edges.size());
  for (const Edge& edge : edges) {
    rows.source.push_back(edge.source);
    rows.target.push_back(without_role(edge.target));
    if (weighted_) rows.weight.push_back(edge.weight);
  }
  release(edges);
  return build_graph(comm_, std::move(rows), kind_);
}

}  // namespace residua
