#include "model/noise/confusions.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

#include "core/homes.hpp"
#include "graph/edges.hpp"
#include "graph/halo.hpp"
#include "graph/overlay.hpp"
#include "model/noise/corruption_channel.hpp"

namespace residua {
namespace {

/// A bit for each observation.
using Seen = std::uint64_t;

/// At a vertex, each disputed edge is paired with this many others at most.
constexpr std::size_t kPartners = 16;

/// Pairs of edges that a rank lists at once, on average.
constexpr double kWedgesPerRound = 1 << 22;

/// The chance that missed edges make the real common neighbours of two vertices look like a confusion.
constexpr double kLevel = 1e-3;

template <class Item>
Buffer<Item> to_first(const Communicator& comm, Buffer<Item> items) {
  if (comm.size() == 1) return items;
  return route_home(comm, items.size(), [&](std::size_t item) { return items[item].first; }).send(items);
}

/// The chance that no observation has both of two true edges, given that each is in some.
double chance_apart(double seen, double observations) {
  const double neither = std::pow(1 - seen, observations);
  return (std::pow(1 - seen * seen, observations) - 2 * neither + neither * neither) /
         std::pow(1 - neither, 2);
}

/// Chernoff's bound on the log of the chance of `hits` or more among `hits + others`.
double log_binomial_tail(double hits, double others, double chance) {
  const double share = hits / (hits + others);
  if (share <= chance) return 0;
  return hits * std::log(chance / share) + (others > 0 ? others * std::log((1 - chance) / (1 - share)) : 0);
}

/// Suspects come from a sample of the disputed edges, and are then judged on all their common neighbours.
class Inquiry {
 public:
  /// Collective.
  Inquiry(const Graph& all, const std::vector<Graph>& observations, const std::vector<bool>& trusted)
      : all_(all), rows_(*all.adjacency), seen_(rows_.columns.size(), 0), vertices_(all.owned()) {
    for (std::size_t index = 0; index < observations.size(); ++index) {
      everyone_ |= Seen{1} << index;
      if (trusted[index]) trusted_ |= Seen{1} << index;
      for_each_common_entry(all, observations[index],
                            [&](std::uint64_t entry, std::uint64_t) { seen_[entry] |= Seen{1} << index; });
    }
    for (LocalId vertex = 0; vertex < all.owned(); ++vertex) {
      Vertex& own = vertices_[vertex] = {0, all.degree(vertex), 0};
      for (std::uint64_t entry = rows_.offsets[vertex]; entry < rows_.offsets[vertex + 1]; ++entry) {
        own.seen |= seen_[entry];
        own.disputed += seen_[entry] != everyone_ ? 1 : 0;
      }
    }
    Halo(all).extend(vertices_);
  }

  /// Collective.
  Confusions run(double chance_apart) {
    const Communicator& comm = all_.comm;
    double ends = 0;
    double wedges = 0;
    for (LocalId vertex = 0; vertex < all_.owned(); ++vertex) {
      ends += vertices_[vertex].disputed;
      for_each_wedge(vertex, [&](LocalId, LocalId) { ++wedges; });
    }
    ends = comm.sum(ends);
    wedges = comm.sum(wedges);
    const auto rounds = static_cast<std::uint64_t>(std::ceil(wedges / comm.size() / kWedgesPerRound));
    Confusions found;
    Buffer<Claim> claims;
    for (std::uint64_t round = 0; round < rounds; ++round)
      found.pairs += judge(suspects(round, rounds, 2 * wedges / (ends * ends)), chance_apart, claims);
    found.pairs = comm.sum(found.pairs);
    claims = to_first(comm, std::move(claims));
    const auto place = [](const Claim& claim) { return std::tie(claim.first, claim.second, claim.at_first); };
    std::sort(claims.begin(), claims.end(), [&](const Claim& a, const Claim& b) {
      return place(a) != place(b) ? place(a) < place(b) : b.standing() < a.standing();
    });
    for (std::size_t claim = 0; claim < claims.size(); ++claim) {
      if (claim == 0 || place(claims[claim]) != place(claims[claim - 1]))
        found.moves.push_back(claims[claim]);
    }
    return found;
  }

 private:
  struct Vertex {
    Seen seen;
    LocalId degree;
    LocalId disputed;  ///< Its edges that some observation lacks.
  };

  /// Two vertices, the one with fewer edges first.
  struct Suspects {
    VertexId first;
    VertexId second;
    Vertex of_second;
  };

  /// A move, with the support for where it leads.
  struct Claim : Confusions::Move {
    int votes;
    LocalId degree;

    [[nodiscard]] std::tuple<int, LocalId, VertexId> standing() const { return {votes, degree, to}; }
  };

  /// Whether two edges at one vertex could be the same.
  [[nodiscard]] bool exclusive(Seen one, Seen other) const {
    return (one & other) == 0 && ((one & trusted_) == 0 || (other & trusted_) == 0);
  }

  [[nodiscard]] int votes(Seen seen) const {
    return __builtin_popcountll(seen) + ((seen & trusted_) != 0 ? static_cast<int>(kMostReconciled) : 0);
  }

  /// Calls `visit(one, other)` for neighbours of an owned vertex whose edges to it no observation has both
  /// of.
  template <class Visit>
  void for_each_wedge(LocalId vertex, const Visit& visit) {
    disputed_.clear();
    for (std::uint64_t entry = rows_.offsets[vertex]; entry < rows_.offsets[vertex + 1]; ++entry) {
      if (seen_[entry] != everyone_) disputed_.emplace_back(0, entry);
    }
    const std::size_t count = disputed_.size();
    const bool samples = count > 2 * kPartners;
    if (samples) {
      for (auto& [lot, entry] : disputed_)
        lot = mix_bits(mix_bits(all_.ids[vertex]) ^ all_.ids[rows_.columns[entry]]);
      std::sort(disputed_.begin(), disputed_.end());
    }
    for (std::size_t one = 0; one < count; ++one) {
      const std::uint64_t entry = disputed_[one].second;
      for (std::size_t next = one + 1; next < (samples ? one + 1 + kPartners : count); ++next) {
        const std::uint64_t other = disputed_[next < count ? next : next - count].second;
        if (exclusive(seen_[entry], seen_[other])) visit(rows_.columns[entry], rows_.columns[other]);
      }
    }
  }

  /// Collective. Those of one round, on the home of their first, that have more wedges than any vertex is
  /// likely to have with another by chance. `density` times their disputed edges is what they expect.
  Buffer<Suspects> suspects(std::uint64_t round, std::uint64_t rounds, double density) {
    Buffer<Suspects> wedges;
    for (LocalId vertex = 0; vertex < all_.owned(); ++vertex) {
      for_each_wedge(vertex, [&](LocalId one, LocalId other) {
        if (mix_bits(all_.ids[one] + all_.ids[other]) % rounds != round) return;
        if (std::pair(vertices_[other].degree, all_.ids[other]) <
            std::pair(vertices_[one].degree, all_.ids[one]))
          std::swap(one, other);
        wedges.push_back({all_.ids[one], all_.ids[other], vertices_[other]});
      });
    }
    wedges = to_first(all_.comm, std::move(wedges));
    const auto pair = [](const Suspects& each) { return std::tie(each.first, each.second); };
    std::sort(wedges.begin(), wedges.end(),
              [&](const Suspects& a, const Suspects& b) { return pair(a) < pair(b); });
    const double least_surprise = std::log(all_.comm.sum<double>(all_.owned()));
    Buffer<Suspects> found;
    for (std::size_t first = 0, last = 0; first < wedges.size(); first = last) {
      while (last < wedges.size() && pair(wedges[last]) == pair(wedges[first])) ++last;
      if (last - first < 2) continue;
      const auto count = static_cast<double>(last - first);
      const double expected = density * vertices_[*all_.find_owned(wedges[first].first)].disputed *
                              wedges[first].of_second.disputed;
      if (count > expected && count * std::log(count / expected) - count + expected > least_surprise)
        found.push_back(wedges[first]);
    }
    return found;
  }

  /// The observations that join an owned vertex to another.
  [[nodiscard]] Seen seen_between(VertexId owned, VertexId other) const {
    const int ranks = all_.comm.size();
    const auto order = [&](VertexId id) {
      const int home = home_rank(id, ranks);
      return std::pair(home == all_.comm.rank() ? -1 : home, id);
    };
    const Span<const LocalId> row = all_.neighbours(*all_.find_owned(owned));
    const LocalId* found =
        std::lower_bound(row.begin(), row.end(), order(other),
                         [&](LocalId local, auto key) { return order(all_.ids[local]) < key; });
    if (found == row.end() || all_.ids[*found] != other) return 0;
    return seen_[static_cast<std::size_t>(found - rows_.columns.data())];
  }

  /// Collective. For each edge of each first suspect in turn, the observations that give it to the second.
  [[nodiscard]] Buffer<Seen> seen_at_seconds(const Buffer<Suspects>& suspects) const {
    Buffer<std::array<VertexId, 2>> edges;
    for (const Suspects& each : suspects) {
      for (const LocalId neighbour : all_.neighbours(*all_.find_owned(each.first)))
        edges.push_back({each.second, all_.ids[neighbour]});
    }
    const Router router =
        route_home(all_.comm, edges.size(), [&](std::size_t edge) { return edges[edge][0]; });
    edges = router.send(edges);
    Buffer<Seen> answers(edges.size());
    for (std::size_t edge = 0; edge < edges.size(); ++edge)
      answers[edge] = seen_between(edges[edge][0], edges[edge][1]);
    return router.reply(answers);
  }

  /// Collective. Adds the claims of those who are confused, and returns how many are. A neighbour is a
  /// witness only in an observation that has both: a sample of vertices says nothing of those that it lacks.
  std::uint64_t judge(const Buffer<Suspects>& suspects, double chance_apart, Buffer<Claim>& claims) const {
    const Buffer<Seen> answers = seen_at_seconds(suspects);
    const Seen* next = answers.data();
    std::uint64_t confused = 0;
    for (const auto& [first, second, of_second] : suspects) {
      const LocalId vertex = *all_.find_owned(first);
      const std::size_t before = claims.size();
      double together = 0;
      for (std::uint64_t entry = rows_.offsets[vertex]; entry < rows_.offsets[vertex + 1]; ++entry) {
        const Seen mine = seen_[entry];
        const Seen theirs = *next++;
        together += theirs != 0 && !exclusive(mine, theirs) ? 1 : 0;
        if (theirs == 0 || !exclusive(mine, theirs) ||
            ((mine | theirs) & vertices_[vertex].seen & of_second.seen) == 0)
          continue;
        const VertexId witness = all_.ids[rows_.columns[entry]];
        claims.push_back(votes(mine) > votes(theirs) ? claim(witness, second, first, mine, vertices_[vertex])
                                                     : claim(witness, first, second, theirs, of_second));
      }
      const auto apart = static_cast<double>(claims.size() - before);
      if (apart > together && log_binomial_tail(apart, together, chance_apart) < std::log(kLevel)) {
        ++confused;
      } else {
        claims.resize(before);
      }
    }
    return confused;
  }

  [[nodiscard]] Claim claim(VertexId witness, VertexId from, VertexId to, Seen seen,
                            const Vertex& of_to) const {
    const bool leading = leads(all_.kind, from, witness);
    return {{leading ? from : witness, leading ? witness : from, leading, to}, votes(seen), of_to.degree};
  }

  const Graph& all_;
  const Adjacency& rows_;
  Seen everyone_ = 0;
  Seen trusted_ = 0;
  Buffer<Seen> seen_;                                              ///< By entry.
  Buffer<Vertex> vertices_;                                        ///< By local id.
  std::vector<std::pair<std::uint64_t, std::uint64_t>> disputed_;  ///< A lot and an entry.
};

}  // namespace

Confusions find_confusions(const Graph& all, const std::vector<Graph>& observations,
                           const std::vector<bool>& trusted, double disagreement) {
  if (observations.size() > kMostReconciled || disagreement <= 0 || disagreement >= 1) return {};
  // With many observations that mostly agree, the chance is lost in rounding.
  const double chance =
      std::max(chance_apart(1 - disagreement, static_cast<double>(observations.size())), 1e-12);
  return Inquiry(all, observations, trusted).run(chance);
}

Graph without_confusions(const Graph& observation, const Confusions& confusions) {
  EdgeList rows;
  rows.weighted = observation.weighted;
  const auto before = [](const Confusions::Move& move, const std::pair<VertexId, VertexId>& edge) {
    return std::pair(move.first, move.second) < edge;
  };
  for_each_edge(observation, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    const std::pair edge(observation.ids[vertex], observation.ids[other]);
    auto [first, second] = edge;
    for (auto move = std::lower_bound(confusions.moves.begin(), confusions.moves.end(), edge, before);
         move != confusions.moves.end() && std::pair(move->first, move->second) == edge; ++move) {
      (move->at_first ? first : second) = move->to;
    }
    rows.source.push_back(first);
    rows.target.push_back(without_role(second));
    if (rows.weighted) rows.weight.push_back(observation.adjacency->weight(entry));
  });
  rows.declared = declared_vertices(observation);
  return build_graph(observation.comm, std::move(rows), observation.kind);
}

}  // namespace residua
