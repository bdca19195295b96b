#include "learning/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "core/merging.hpp"
#include "learning/graph_features.hpp"
#include "links/candidates.hpp"

namespace residua::learning {
namespace {

using links::Network;
using links::Pair;
using links::Pairs;

/// Each of the two draws has this many pairs for each link, but no fewer than `kFewestDraws`.
constexpr double kDrawsForEachLink = 10;
constexpr double kFewestDraws = 2000;

struct Walker {
  VertexId source;  ///< Where it is, in the role in which it will leave.
  VertexId start;
  RandomStream random{0};
};

/// Collective. Moves each walker along a random link of its vertex, and drops it if that link is one of a
/// directed graph that leads in. From its start, only links that lead out are drawn.
void step(const Network& network, bool from_start, Buffer<Walker>& walkers) {
  Buffer<Walker> here = links::deliver(network.comm(), std::move(walkers));
  std::sort(here.begin(), here.end(), [](const Walker& a, const Walker& b) { return a.source < b.source; });
  walkers = {};
  std::vector<VertexId> neighbours;
  LocalId listed = links::kAbsent;
  for (Walker walker : here) {
    const LocalId vertex = network.find_owned(walker.source);
    if (vertex == links::kAbsent) continue;
    if (vertex != listed) {
      listed = vertex;
      neighbours.clear();
      for (const LocalId other : network.graph().neighbours(vertex)) neighbours.push_back(network.id(other));
      std::sort(neighbours.begin(), neighbours.end());
    }
    const std::uint64_t choice =
        walker.random.below(from_start ? neighbours.size() : network.whole_degree(vertex));
    if (choice >= neighbours.size()) continue;
    walker.source = network.onward(neighbours[choice]);
    walkers.push_back(walker);
  }
}

/// The candidates, and ways to draw from them.
class Population {
 public:
  Population(const Network& earlier, const Network& active) : earlier_(earlier), active_(active) {}

  /// Collective. Those of the pairs that are candidates, each once, at their sources' homes.
  [[nodiscard]] Pairs among(Pairs pairs) const {
    pairs = links::deliver(earlier_.comm(), std::move(pairs));
    sort_distinct(pairs);
    const links::AtEnds<std::uint8_t> fit = links::ask_ends(earlier_.comm(), pairs, [&](Pair pair) {
      return static_cast<std::uint8_t>(is_member(pair.source) && !earlier_.entry_of(pair));
    });
    return links::select_pairs(pairs, [&](std::size_t pair) {
      return fit.source[pair] != 0 && fit.target[pair] != 0 &&
             pairs[pair].source != earlier_.whole(pairs[pair].target);
    });
  }

  /// Collective. The candidates from `draws` even draws and as many walks. Sets all of the sample but its
  /// examples and its links' figures. A link of `active` is not drawn evenly.
  [[nodiscard]] Pairs draw(double draws, std::uint64_t seed, Sample& sample) const {
    const links::Candidates even =
        links::list_candidates(earlier_, active_, 1, static_cast<std::uint64_t>(draws), seed);
    sample.rates.even = std::min(1.0, 1 / even.stands_for);
    sample.candidates = even.unlinked + static_cast<double>(even.fresh);
    Pairs pairs = walk(draws, seed, sample.rates);
    for (std::size_t pair = 0; pair < even.pairs.size(); ++pair) {
      if (even.links[pair] == 0) pairs.push_back(even.pairs[pair]);
    }
    return among(std::move(pairs));
  }

 private:
  [[nodiscard]] bool is_member(VertexId id) const {
    return earlier_.degree(earlier_.find_owned(id)) > 0 && active_.degree(active_.find_owned(id)) > 0;
  }

  /// Collective. The ends of walks that start over each link in a number that has a Poisson distribution. So
  /// has the number that join any pair.
  Pairs walk(double walks, std::uint64_t seed, Sampling& rates) const {
    const GraphKind kind = earlier_.graph().kind;
    const Buffer<double> starts = earlier_.by_owned([&](LocalId vertex) {
      const VertexId id = earlier_.id(vertex);
      return !is_target(id) && is_member(id) ? earlier_.degree(vertex) : 0;
    });
    const double rate =
        walks / std::max(1.0, earlier_.comm().sum(std::accumulate(starts.begin(), starts.end(), 0.0)));
    rates.walks = kind == GraphKind::undirected ? 2 * rate : rate;
    const RandomKey key(seed, "walks to examples");
    Buffer<Walker> walkers;
    for (LocalId vertex = 0; vertex < starts.size(); ++vertex) {
      if (starts[vertex] == 0) continue;
      const VertexId id = earlier_.id(vertex);
      RandomStream random = key.stream(id);
      for (auto count = std::poisson_distribution<std::uint64_t>(rate * starts[vertex])(random); count > 0;
           --count)
        walkers.push_back({id, id, key.branch(id).stream(count)});
    }
    for (int steps = 0; steps < (kind == GraphKind::bipartite ? 3 : 2); ++steps)
      step(earlier_, steps == 0, walkers);
    Pairs pairs;
    for (const Walker& walker : walkers) {
      const Pair pair{walker.start, earlier_.onward(walker.source)};
      pairs.push_back(kind == GraphKind::undirected ? pair.ascending() : pair);
    }
    return pairs;
  }

  const Network& earlier_;
  const Network& active_;
};

}  // namespace

double Sampling::unlinked(double closeness) const {
  return even - (1 - even) * std::expm1(-walks * closeness);
}

Buffer<float> Sampling::offsets(const FeatureTable& table, GraphKind kind) const {
  Buffer<float> all;
  for (const double each : closeness(table, kind))
    all.push_back(static_cast<float>(std::log(linked / unlinked(each))));
  return all;
}

Sample draw_examples(const Network& earlier, const Network& active, const Network& later, std::uint64_t most,
                     std::uint64_t seed) {
  const Population population(earlier, active);
  Sample sample;
  const Pairs fresh = population.among(links::links_of(later.graph()));
  sample.new_links = earlier.comm().sum<std::uint64_t>(fresh.size());
  const double linked = std::min(static_cast<double>(sample.new_links), static_cast<double>(most) / 4);
  sample.rates.linked = sample.new_links == 0 ? 1 : linked / static_cast<double>(sample.new_links);
  const RandomKey key(seed, "links among the examples");
  Pairs& pairs = sample.examples.table.pairs;
  pairs = links::select_pairs(fresh, [&](std::size_t link) {
    return key.branch(fresh[link].source).stream(fresh[link].target).uniform() < sample.rates.linked;
  });
  sample.examples.links.assign(pairs.size(), 1);

  const double draws =
      std::min((static_cast<double>(most) - linked) / 2, std::max(kFewestDraws, kDrawsForEachLink * linked));
  for (const Pair pair : population.draw(draws, seed, sample)) {
    if (!later.entry_of(pair)) pairs.push_back(pair);
  }
  sample.examples.links.resize(pairs.size(), 0);
  return sample;
}

Pairs draw_candidates(const Network& earlier, std::uint64_t most, std::uint64_t seed) {
  Sample unused;
  return Population(earlier, earlier).draw(static_cast<double>(most) / 2, seed, unused);
}

}  // namespace residua::learning
