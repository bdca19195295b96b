#include "links/walks/connection.hpp"

#include <algorithm>
#include <tuple>

#include "core/merging.hpp"
#include "links/walks/two_steps.hpp"

namespace residua::links {
namespace {

constexpr double kWalksPerRound = 1 << 19;

/// What a pair counts for in a round, on each rank that is told of it.
constexpr double kWalksPerPair = 8;

/// A half of one of a round's pairs: from the source of pair p if `end` is 2p, and from its target if 2p + 1.
struct Found {
  std::uint64_t end;
  Connection::Half half;
};

/// Finds the halves that meet at this rank's vertices. Most middles are reached from one end only, and their
/// halves are never listed.
class Middles {
 public:
  /// Collective. Refers to `network`.
  explicit Middles(const Network& network)
      : network_(network), walks_(network, Damping().factors(network)), marks_(walks_.ends(), 0) {}

  /// Collective. `ends` has the source and the target of each pair, and is the same on all ranks.
  Buffer<Found> find(Span<const VertexId> ends) {
    const std::vector<Share> rows = walks_.follow(ends, 0, steps_, &inner_);
    Buffer<Found> found;
    for (std::size_t source = 0; source < ends.size(); source += 2) {
      const std::size_t target = source + 1;
      const Pair pair{network_.whole(ends[source]), network_.whole(ends[target])};
      const std::uint64_t from_source = ++last_mark_;
      const std::uint64_t from_both = ++last_mark_;
      const auto list = [&](std::size_t end, std::uint64_t least_mark) {
        for_each_half(ends[end], rows[end], pair,
                      [&](LocalId middle, VertexId through, double first, double second) {
                        if (marks_[middle] < least_mark) return;
                        const VertexId id = network_.whole(walks_.target_of(middle));
                        if (id == pair.source || id == pair.target) return;
                        marks_[middle] = from_both;
                        found.push_back({end, {id, through, first, second}});
                      });
      };
      for_each_half(ends[source], rows[source], pair,
                    [&](LocalId middle, auto...) { marks_[middle] = from_source; });
      list(target, from_source);
      list(source, from_both);
    }
    return found;
  }

 private:
  /// Calls `visit(middle, through, first, second)` for those from `start` that go through neither end.
  template <class Visit>
  void for_each_half(VertexId start, Share row, Pair pair, const Visit& visit) const {
    walks_.for_each_end(walks_.step_from(start, 1),
                        [&](LocalId middle, double weight) { visit(middle, kNoVertex, weight, 1.0); });
    for (std::uint64_t index = row.first; index < row.last; ++index) {
      const VertexId through = network_.whole(network_.id(inner_[index]));
      if (through == pair.source || through == pair.target) continue;
      const TwoSteps::Step& step = steps_[index];
      walks_.for_each_end(step,
                          [&](LocalId middle, double weight) { visit(middle, through, step.value, weight); });
    }
  }

  const Network& network_;
  TwoSteps walks_;
  Buffer<std::uint64_t> marks_;  ///< By end. Each pair has two of its own, above all earlier ones.
  std::uint64_t last_mark_ = 0;
  Buffer<TwoSteps::Step> steps_;
  Buffer<LocalId> inner_;
};

/// Collective. Takes halves to the ranks that named their ends, each of which named `count`, and sorts them.
Buffer<Found> return_halves(const Communicator& comm, std::uint64_t count, Buffer<Found> found) {
  if (comm.size() > 1) {
    const std::vector<std::uint64_t> limits = comm.gather_all(std::vector{comm.sum_before(count) + count});
    const auto asker = [&](std::size_t item) {
      return std::upper_bound(limits.begin(), limits.end(), found[item].end) - limits.begin();
    };
    found = Router(comm, found.size(), asker).send(found);
  }
  std::sort(found.begin(), found.end(), [](const Found& a, const Found& b) {
    return std::tie(a.end, a.half.middle) < std::tie(b.end, b.half.middle);
  });
  return found;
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
                         const std::function<void(std::size_t, const Connection&)>& visit,
                         const std::function<void()>& after_run) {
  const Buffer<double> counts = network.walk_counts(2);
  const AtEnds<double> walks = ask_ends(network.comm(), pairs, [&](Pair pair) {
    const LocalId vertex = network.find_owned(pair.source);
    return vertex == kAbsent ? 0 : counts[vertex];
  });
  const Communicator& comm = network.comm();
  const auto cost = [&](std::size_t pair) {
    return walks.source[pair] + walks.target[pair] + kWalksPerPair * comm.size();
  };
  Middles middles(network);
  for_each_run(comm, pairs.size(), kWalksPerRound, cost, [&](std::size_t first, std::size_t last) {
    std::vector<VertexId> ends;
    for (std::size_t pair = first; pair < last; ++pair)
      ends.insert(ends.end(), {pairs[pair].source, pairs[pair].target});
    const Buffer<Found> found = return_halves(comm, ends.size(), middles.find(comm.gather_all(ends)));
    std::uint64_t end = comm.sum_before(ends.size());
    auto next = found.begin();
    for (std::size_t pair = first; pair < last; ++pair) {
      Connection connection{{network.whole(pairs[pair].source), network.whole(pairs[pair].target)}, {}, {}};
      for (std::vector<Connection::Half>* halves : {&connection.from_source, &connection.from_target}) {
        for (; next != found.end() && next->end == end; ++next) halves->push_back(next->half);
        ++end;
      }
      visit(pair, connection);
    }
    if (after_run) after_run();
  });
}

}  // namespace residua::links
