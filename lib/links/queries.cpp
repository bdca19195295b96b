#include "links/queries.hpp"

#include <algorithm>
#include <numeric>

#include "core/homes.hpp"

namespace residua::links {
namespace {

/// Sets the entries of `copies` to the rows of those of the vertices that this rank owns, and returns the
/// length of each.
std::vector<std::uint64_t> serve_rows(const Network& network, Span<const VertexId> vertices,
                                      RowCopies& copies) {
  constexpr std::size_t kLookAhead = 8;
  const Adjacency& adjacency = network.adjacency();
  Buffer<LocalId> found;
  network.finder().find_all(vertices, found);
  std::vector<std::uint64_t> lengths(vertices.size());
  for (std::size_t row = 0; row < found.size(); ++row) {
    if (found[row] < network.owned()) lengths[row] = adjacency.length(found[row]);
  }
  const std::uint64_t total = std::accumulate(lengths.begin(), lengths.end(), std::uint64_t{0});
  copies.ids.resize(total);
  copies.weights.resize(adjacency.weights.empty() ? 0 : total);
  for (std::size_t row = 0, next = 0; row < found.size(); next += lengths[row++]) {
    if (row + kLookAhead < found.size() && lengths[row + kLookAhead] > 0) {
      __builtin_prefetch(adjacency.row(found[row + kLookAhead]).data());
    }
    if (lengths[row] == 0) continue;
    const std::uint64_t first = adjacency.offsets[found[row]];
    std::copy_n(&adjacency.columns[first], lengths[row], &copies.ids[next]);
    if (!copies.weights.empty()) std::copy_n(&adjacency.weights[first], lengths[row], &copies.weights[next]);
  }
  for (VertexId& id : copies.ids) id = network.id(static_cast<LocalId>(id));
  return lengths;
}

/// Where rows lie that came grouped by owner, each owner's in the order asked for.
std::vector<Share> locate_rows(int ranks, Span<const VertexId> vertices, Span<const std::uint64_t> lengths) {
  const auto home = [&](std::size_t row) {
    return static_cast<std::size_t>(home_rank(vertices[row], ranks));
  };
  std::vector<std::uint64_t> next(static_cast<std::size_t>(ranks));
  for (std::size_t row = 0; row < vertices.size(); ++row) next[home(row)] += lengths[row];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint64_t{0});
  std::vector<Share> rows(vertices.size());
  for (std::size_t row = 0; row < vertices.size(); ++row) {
    rows[row].first = next[home(row)];
    rows[row].last = next[home(row)] += lengths[row];
  }
  return rows;
}

void merge_amounts(Buffer<Amount>& amounts) {
  std::sort(amounts.begin(), amounts.end());
  std::size_t kept = 0;
  for (const Amount& amount : amounts) {
    if (kept > 0 && !(amounts[kept - 1] < amount)) {
      amounts[kept - 1].value += amount.value;
    } else {
      amounts[kept++] = amount;
    }
  }
  amounts.resize(kept);
}

/// What stands for a pair that needs no work.
constexpr VertexId kNoAnchor = ~VertexId{0};

Pair heavier_first(Pair pair, double source_load, double target_load) {
  if (source_load == 0 || target_load == 0) return {kNoAnchor, pair.target};
  if (source_load == target_load) return pair.ascending();
  return source_load > target_load ? pair : pair.reversed();
}

}  // namespace

Buffer<double> link_weights(const Network& network, const Pairs& pairs) {
  return ask(
      network.comm(), pairs.size(), [&](std::size_t pair) { return pairs[pair]; },
      [&](Pair pair) { return network.weight_of(pair); });
}

AtEnds<LocalId> end_degrees(const Network& network, const Pairs& pairs) {
  const auto degrees_at = [&](VertexId Pair::*end) {
    return ask(
        network.comm(), pairs.size(), [&](std::size_t pair) { return pairs[pair].*end; },
        [&](VertexId id) { return network.degree(network.find_owned(id)); });
  };
  return {degrees_at(&Pair::source), degrees_at(&Pair::target)};
}

std::vector<double> share_values(const Network& network, Span<const double> values,
                                 Span<const VertexId> ids) {
  std::vector<double> shared(ids.size());
  for (std::size_t index = 0; index < ids.size(); ++index) {
    const LocalId vertex = network.find_owned(ids[index]);
    if (vertex != kAbsent) shared[index] = values[vertex];
  }
  network.comm().sum_each(shared);
  return shared;
}

RowCopies fetch_rows(const Network& network, Span<const VertexId> vertices) {
  const Communicator& comm = network.comm();
  const Router router = route_home(comm, vertices.size(), [&](std::size_t row) { return vertices[row]; });
  RowCopies served;
  const std::vector<std::uint64_t> lengths = serve_rows(network, router.send(vertices), served);
  std::vector<std::uint64_t> counts;
  const std::vector<std::uint64_t>& starts = router.receive_starts();
  for (std::size_t rank = 0; rank + 1 < starts.size(); ++rank) {
    counts.push_back(
        std::accumulate(lengths.data() + starts[rank], lengths.data() + starts[rank + 1], std::uint64_t{0}));
  }
  const Exchange answering(comm, counts);
  RowCopies copies{locate_rows(comm.size(), vertices, router.reply(lengths)),
                   std::vector<VertexId>(answering.received()),
                   std::vector<double>(network.graph().weighted ? answering.received() : 0)};
  answering.forward(served.ids.data(), copies.ids.data());
  if (network.graph().weighted) answering.forward(served.weights.data(), copies.weights.data());
  return copies;
}

Buffer<Amount> add_up(const Communicator& comm, Buffer<Amount> amounts) {
  if (comm.size() > 1) merge_amounts(amounts);
  amounts = deliver(comm, std::move(amounts));
  merge_amounts(amounts);
  return amounts;
}

Buffer<Amount> pass_to_neighbours(const Network& network, const Buffer<Amount>& amounts, bool weighted) {
  const Adjacency& adjacency = network.adjacency();
  Buffer<Amount> passed;
  for (const Amount& amount : amounts) {
    const LocalId vertex = network.find_owned(amount.source);
    if (vertex == kAbsent) continue;
    for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
      passed.push_back({network.id(adjacency.columns[entry]), amount.query,
                        amount.value * (weighted ? adjacency.weight(entry) : 1)});
    }
  }
  return passed;
}

template <class Arrival>
void AnchoredPairs::group(const Network& network, const Arrival& arrival) {
  const auto count = narrow<std::uint32_t>(arrivals_);
  // Pairs without an anchor count towards a spare one, and are cut off at the end.
  const LocalId spare = network.owned();
  Buffer<Item> unsorted(count);
  Buffer<std::uint32_t> next(std::size_t{spare} + 1, 0);
  for (std::uint32_t place = 0; place < count; ++place) {
    const Pair pair = arrival(place);
    unsorted[place] = {pair.target, std::min(network.finder()(pair.source), spare), place};
  }
  for (const Item& item : unsorted) ++next[item.anchor];
  std::exclusive_scan(next.begin(), next.end(), next.begin(), std::uint32_t{0});
  const std::uint32_t anchored = next[spare];
  items_.resize(count);
  for (const Item& item : unsorted) items_[next[item.anchor]++] = item;
  items_.resize(anchored);
}

AnchoredPairs::AnchoredPairs(const Network& network, const Pairs& pairs, Span<const double> load)
    : arrivals_(pairs.size()) {
  const Communicator& comm = network.comm();
  const auto load_of = [&](Pair pair) {
    const LocalId vertex = network.find_owned(pair.source);
    return vertex == kAbsent ? 0 : load[vertex];
  };
  if (comm.size() == 1) {
    group(network, [&](std::size_t pair) {
      return heavier_first(pairs[pair], load_of(pairs[pair]), load_of(pairs[pair].reversed()));
    });
    return;
  }
  const AtEnds<double> loads = ask_ends(comm, pairs, load_of);
  const auto ordered = [&](std::size_t pair) {
    return heavier_first(pairs[pair], loads.source[pair], loads.target[pair]);
  };
  router_.emplace(comm, pairs.size(), [&](std::size_t pair) {
    const VertexId anchor = ordered(pair).source;
    return anchor == kNoAnchor ? comm.rank() : home_rank(anchor, comm.size());
  });
  const Pairs arrived = router_->send_each(ordered);
  arrivals_ = arrived.size();
  group(network, [&](std::size_t pair) { return arrived[pair]; });
}

Scores AnchoredPairs::send_back(Scores scores) const {
  if (router_) return router_->reply(scores);
  return scores;
}

}  // namespace residua::links
