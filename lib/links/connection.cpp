#include "links/connection.hpp"

#include <algorithm>

#include "links/merging.hpp"
#include "links/queries.hpp"

namespace residua::links {
namespace {

constexpr double kWalksPerRound = 1 << 21;

/// The rows of some ends, and of their neighbours.
class Surroundings {
 public:
  /// Collective.
  Surroundings(const Network& network, const std::vector<VertexId>& ends)
      : network_(network), first_(fetch_rows(network, ends)) {
    for (const VertexId id : first_.ids) neighbours_.push_back(network.onward(id));
    sort_distinct(neighbours_);
    second_ = fetch_rows(network, neighbours_);
  }

  /// Calls `visit(half)` for those from the end with this index that touch neither end of the pair again.
  template <class Visit>
  void for_each_half(std::size_t end, Pair pair, const Visit& visit) const {
    const auto is_end = [&](VertexId id) { return id == pair.source || id == pair.target; };
    for (std::uint64_t near = first_.rows[end].first; near < first_.rows[end].last; ++near) {
      const VertexId through = network_.whole(first_.ids[near]);
      if (is_end(through)) continue;
      visit(Connection::Half{through, kNoVertex, first_.weight(near), 1});
      const auto found =
          std::lower_bound(neighbours_.begin(), neighbours_.end(), network_.onward(first_.ids[near]));
      const Share row = second_.rows[static_cast<std::size_t>(found - neighbours_.begin())];
      for (std::uint64_t far = row.first; far < row.last; ++far) {
        const VertexId middle = network_.whole(second_.ids[far]);
        if (!is_end(middle))
          visit(Connection::Half{middle, through, first_.weight(near), second_.weight(far)});
      }
    }
  }

 private:
  const Network& network_;
  RowCopies first_;
  std::vector<VertexId> neighbours_;
  RowCopies second_;
};

/// Most middles are reached from one end only. A hashed bit for each lets those be dropped before the sort.
void connect(const Surroundings& around, std::size_t source_index, double walks, Connection& connection) {
  using Half = Connection::Half;
  std::size_t bits = 64;
  while (static_cast<double>(bits) < 16 * walks) bits *= 2;
  std::vector<bool> from_source(bits);
  std::vector<bool> from_both(bits);
  const auto bit = [&](const Half& half) { return mix_bits(half.middle) & (bits - 1); };
  around.for_each_half(source_index, connection.ends,
                       [&](const Half& half) { from_source[bit(half)] = true; });
  around.for_each_half(source_index + 1, connection.ends, [&](const Half& half) {
    if (!from_source[bit(half)]) return;
    from_both[bit(half)] = true;
    connection.from_target.push_back(half);
  });
  around.for_each_half(source_index, connection.ends, [&](const Half& half) {
    if (from_both[bit(half)]) connection.from_source.push_back(half);
  });
  for (std::vector<Half>* halves : {&connection.from_source, &connection.from_target}) {
    std::sort(halves->begin(), halves->end(),
              [](const Half& a, const Half& b) { return a.middle < b.middle; });
  }
}

}  // namespace

void Connection::for_each_middle(const std::function<void(Span<const Half>, Span<const Half>)>& visit) const {
  const auto take = [](const std::vector<Half>& halves, std::size_t& next, VertexId middle) {
    const std::size_t first = next;
    while (next < halves.size() && halves[next].middle == middle) ++next;
    return Span<const Half>(halves.data() + first, next - first);
  };
  for (std::size_t left = 0, right = 0; left < from_source.size() && right < from_target.size();) {
    const VertexId middle = std::min(from_source[left].middle, from_target[right].middle);
    const Span<const Half> near_source = take(from_source, left, middle);
    const Span<const Half> near_target = take(from_target, right, middle);
    if (!near_source.empty() && !near_target.empty()) visit(near_source, near_target);
  }
}

void for_each_connection(const Network& network, const Pairs& pairs,
                         const std::function<void(std::size_t, const Connection&)>& visit) {
  const Buffer<double> counts = network.walk_counts(2);
  const AtEnds<double> walks = ask_ends(network.comm(), pairs, [&](Pair pair) {
    const LocalId vertex = network.find_owned(pair.source);
    return vertex == kAbsent ? 0 : counts[vertex];
  });
  const auto cost = [&](std::size_t pair) { return walks.source[pair] + walks.target[pair] + 1; };
  for_each_run(network.comm(), pairs.size(), kWalksPerRound, cost, [&](std::size_t first, std::size_t last) {
    std::vector<VertexId> ends;
    for (std::size_t pair = first; pair < last; ++pair)
      ends.insert(ends.end(), {pairs[pair].source, pairs[pair].target});
    const Surroundings around(network, ends);
    for (std::size_t pair = first; pair < last; ++pair) {
      Connection connection{{network.whole(pairs[pair].source), network.whole(pairs[pair].target)}, {}, {}};
      connect(around, 2 * (pair - first), cost(pair), connection);
      visit(pair, connection);
    }
  });
}

}  // namespace residua::links
