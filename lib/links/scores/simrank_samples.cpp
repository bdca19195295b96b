#include "links/scores/simrank_samples.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>

#include "core/merging.hpp"
#include "graph/vertex_names.hpp"
#include "links/queries.hpp"

namespace residua::links {
namespace {

constexpr double kWalksPerRound = 1 << 17;

/// Asks where a walk goes next.
struct Move {
  VertexId source;
  VertexId barred;  ///< A neighbour that it may not go to, or `kNoVertex`.
  double chance;    ///< Uniform in [0, 1).
};

/// Each owned vertex's neighbours by id, an order that is the same on any rank count, with running weights.
class NeighbourLottery {
 public:
  explicit NeighbourLottery(const Network& network)
      : network_(network), tickets_(network.adjacency().columns.size()) {
    const Adjacency& adjacency = network.adjacency();
    for (std::size_t entry = 0; entry < tickets_.size(); ++entry) {
      tickets_[entry] = {network.id(adjacency.columns[entry]), adjacency.weight(entry)};
    }
    for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
      Ticket* row = tickets_.data() + adjacency.offsets[vertex];
      std::sort(row, row + adjacency.length(vertex), [](Ticket a, Ticket b) { return a.id < b.id; });
      for (LocalId entry = 1; entry < adjacency.length(vertex); ++entry)
        row[entry].up_to += row[entry - 1].up_to;
    }
  }

  /// `kNoVertex` if there is nowhere to go.
  VertexId operator()(const Move& move) const {
    const LocalId vertex = network_.find_owned(move.source);
    const double barred = move.barred == kNoVertex ? 0 : network_.weight_of({move.source, move.barred});
    if (network_.degree(vertex) <= (barred > 0 ? 1U : 0U)) return kNoVertex;
    const Ticket* first = &tickets_[network_.adjacency().offsets[vertex]];
    const Ticket* last = first + network_.degree(vertex) - 1;
    const double drawn = move.chance * (last->up_to - barred);
    // The tickets from the barred one on close up over it.
    const Ticket* found = std::partition_point(first, last, [&](Ticket ticket) {
      return ticket.up_to - (ticket.id >= move.barred ? barred : 0) <= drawn;
    });
    if (barred > 0 && found->id == move.barred) found += found == last ? -1 : 1;
    return found->id;
  }

 private:
  struct Ticket {
    VertexId id;
    double up_to;
  };

  const Network& network_;
  Buffer<Ticket> tickets_;
};

struct WalkPair {
  std::array<VertexId, 2> at;
  std::size_t pair;
  RandomStream random;
};

/// Collective. Moves the walks one step, and calls `met(pair)` for those that meet. They, and the stuck, go.
template <class Met>
void advance(const Network& network, const NeighbourLottery& lottery, const Pairs& pairs, OwnLink own,
             std::vector<WalkPair>& walks, const Met& met) {
  std::vector<Move> moves;
  for (WalkPair& walk : walks) {
    const Pair link = pairs[walk.pair];
    for (const VertexId at : walk.at) {
      const VertexId barred = at == link.target ? link.source : at == link.source ? link.target : kNoVertex;
      moves.push_back({at, own == OwnLink::left_out ? barred : kNoVertex, walk.random.uniform()});
    }
  }
  const Buffer<VertexId> next = ask(
      network.comm(), moves.size(), [&](std::size_t move) { return moves[move]; }, lottery);
  std::size_t kept = 0;
  for (std::size_t walk = 0; walk < walks.size(); ++walk) {
    const VertexId one = next[2 * walk];
    const VertexId other = next[2 * walk + 1];
    if (one == kNoVertex || other == kNoVertex) continue;
    if (one == other) {
      met(walks[walk].pair);
    } else {
      walks[kept++] = {{network.onward(one), network.onward(other)}, walks[walk].pair, walks[walk].random};
    }
  }
  walks.erase(walks.begin() + static_cast<std::ptrdiff_t>(kept), walks.end());
}

}  // namespace

// A score of s has a relative standard error below 1 / sqrt(s x samples), so this meets the target from 0.05
// up.
std::size_t simrank_samples(const ScoreOptions& options) {
  return static_cast<std::size_t>(std::min(std::ceil(20 / (options.error * options.error)), 1e7));
}

Scores sample_simrank(const Network& network, const Pairs& pairs, OwnLink own, std::size_t steps,
                      const ScoreOptions& options) {
  const NeighbourLottery lottery(network);
  const std::size_t samples = simrank_samples(options);
  const VertexId role = network.directed() ? kTargetBit : 0;
  Scores moments(pairs.size(), Score{0, 0});
  const auto run = [&](std::size_t first, std::size_t last) {
    options.progress.status("sampling walks",
                            fmt::format("{}% of the pairs", 100 * first / (pairs.size() + 1)));
    std::vector<WalkPair> walks;
    for (std::size_t pair = first; pair < last; ++pair) {
      const Pair ends = Pair{pairs[pair].source | role, pairs[pair].target | role}.ascending();
      const RandomKey key = RandomKey(options.seed, "simrank").branch(ends.source).branch(ends.target);
      for (std::size_t sample = 0; sample < samples; ++sample)
        walks.push_back({{ends.source, ends.target}, pair, key.stream(sample)});
    }
    double worth = 1;
    for (std::size_t step = 0; step < steps; ++step) {
      worth *= options.gamma;
      advance(network, lottery, pairs, own, walks, [&](std::size_t pair) {
        moments[pair].value += worth;
        moments[pair].error += worth * worth;
      });
    }
  };
  const auto count = static_cast<double>(samples);
  for_each_run(
      network.comm(), pairs.size(), kWalksPerRound, [&](std::size_t) { return count; }, run);
  for (Score& score : moments) {
    const double mean = score.value / count;
    // Walks that never met may have been about to: one meeting's worth is the least that can be claimed.
    const double variance =
        std::max(score.error / count - mean * mean, options.gamma * options.gamma / count);
    score = {mean, std::sqrt(variance / count)};
  }
  return moments;
}

}  // namespace residua::links
