#include "model/noise/fusion.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "graph/edges.hpp"
#include "graph/halo.hpp"
#include "graph/overlay.hpp"
#include "graph/totals.hpp"
#include "model/noise/confusions.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostObservations = 1024;
constexpr double kMostProbability = 0.99;
/// Stands for impossible, so that observations which contradict their mechanisms cancel instead of failing.
constexpr double kNever = 1e-12;

template <class T>
T item_for(const std::vector<T>& items, std::size_t observation, T otherwise) {
  return items.empty() ? otherwise : items[items.size() == 1 ? 0 : observation];
}

/// What is known of a pair before any observation.
struct PairOdds {
  double by_degree;   ///< d_i d_j / 2m.
  double by_one_end;  ///< The chance that one end's edges give, if their other ends fall anywhere.
  double by_chance;   ///< The graph's density.
};

/// The probabilities with which one observation gets a pair wrong.
struct Faults {
  double miss;
  double invent;
};

struct Source {
  std::optional<Mechanism> mechanism;
  double error;

  /// Observed over true edges.
  [[nodiscard]] double gain() const {
    if (!mechanism || mechanism == Mechanism::similarity) return 1;
    const bool flips = mechanism == Mechanism::uniform || mechanism == Mechanism::degree;
    return flips ? 1 + error : std::max(1 - error, kNever);
  }

  /// `ends_seen` says that the observation has edges at both ends: a sample says nothing of other vertices.
  [[nodiscard]] Faults faults(const PairOdds& pair, bool ends_seen) const {
    if (!mechanism) return {error / 2, error / 2 * pair.by_degree};
    switch (*mechanism) {
      case Mechanism::deletion:
        return {error, 0};
      case Mechanism::uniform:
        return {error * pair.by_chance, error * pair.by_chance};
      case Mechanism::degree:
        return {error * pair.by_degree, error * pair.by_degree};
      case Mechanism::vertex:
        return {ends_seen ? 0.0 : 1.0, 0};
      case Mechanism::snowball:
        return {ends_seen ? error : 1, 0};
      case Mechanism::similarity:
        break;
    }
    return {error / 2, error / 2 * pair.by_one_end};
  }
};

/// Collective. An observation's degrees, by the local ids of a graph that has all its vertices.
Buffer<std::uint32_t> degrees_in(const Graph& all, const Halo& halo, const Graph& observation) {
  const Buffer<LocalId> places = match_vertices(observation, all);
  Buffer<std::uint32_t> degrees(all.owned(), 0);
  for (LocalId vertex = 0; vertex < observation.owned(); ++vertex)
    degrees[places[vertex]] = observation.degree(vertex);
  halo.extend(degrees);
  return degrees;
}

/// The degree model of the true graph, from the observed degrees corrected for what each source gains.
class Prior {
 public:
  /// Collective.
  Prior(const Graph& all, const Halo& halo, const std::vector<Graph>& observations,
        const std::vector<Source>& sources)
      : degrees_(all.ids.size(), 0) {
    double gain = 0;
    for (const Source& source : sources) gain += source.gain();
    double edges = 0;
    for (const Graph& observation : observations) {
      edges += static_cast<double>(observation.counts.edges) / gain;
      const Buffer<std::uint32_t> seen = degrees_in(all, halo, observation);
      for (std::size_t vertex = 0; vertex < seen.size(); ++vertex) degrees_[vertex] += seen[vertex] / gain;
    }
    const RoleCounts roles = count_roles(all.comm, all.owned_ids());
    const bool one_role = all.kind == GraphKind::undirected;
    targets_ = static_cast<double>(roles.targets);
    sources_ = static_cast<double>(roles.sources);
    if (one_role) targets_ = sources_;
    volume_ = one_role ? 2 * edges : edges;
  }

  [[nodiscard]] PairOdds of(LocalId source, LocalId target) const {
    return {std::min(kMostProbability, degrees_[source] * degrees_[target] / volume_),
            std::min(kMostProbability, (degrees_[source] / targets_ + degrees_[target] / sources_) / 2),
            std::min(kMostProbability, volume_ / (sources_ * targets_))};
  }

 private:
  Buffer<double> degrees_;
  double sources_;
  double targets_;
  double volume_;
};

/// Collective. By entry, for the edges that this rank leads.
Buffer<double> posteriors(const Graph& all, const std::vector<Graph>& observations,
                          const std::vector<Source>& sources) {
  const Halo halo(all);
  const Prior prior(all, halo, observations, sources);
  Buffer<double> log_odds(all.adjacency->columns.size(), 0);
  for (std::size_t index = 0; index < sources.size(); ++index) {
    const Buffer<std::uint32_t> degrees = degrees_in(all, halo, observations[index]);
    Buffer<std::uint16_t> seen(log_odds.size(), 0);
    count_common_entries(all, observations[index], seen);
    for_each_edge(all, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
      const PairOdds pair = prior.of(vertex, other);
      const auto [miss, invent] = sources[index].faults(pair, degrees[vertex] > 0 && degrees[other] > 0);
      const double ratio = seen[entry] != 0
                               ? std::max(1 - miss, kNever) / std::max(invent, kNever * pair.by_degree)
                               : std::max(miss, kNever) / (1 - invent);
      log_odds[entry] += std::log(index == 0 ? ratio * pair.by_degree / (1 - pair.by_degree) : ratio);
    });
  }
  // Single precision makes the pairs that are all but certain tie, as weights that rank edges should.
  for (double& value : log_odds) value = static_cast<float>(1 / (1 + std::exp(-value)));
  return log_odds;
}

/// Collective. `seen_by` counts the observations that have each entry.
double disagreement_of(const Graph& all, const Buffer<std::uint16_t>& seen_by, std::uint64_t observations) {
  std::uint64_t differing = 0;
  std::uint64_t held = 0;
  for (const std::uint64_t count : seen_by) {
    differing += count * (observations - count);
    held += count * (observations - 1);
  }
  held = all.comm.sum(held);
  return static_cast<double>(all.comm.sum(differing)) / static_cast<double>(std::max<std::uint64_t>(held, 1));
}

/// By entry, the sum of the observed weights, each times its share.
Buffer<double> weighted_sum(const Graph& all, const std::vector<Graph>& observations,
                            const std::vector<double>& shares) {
  double total = 0;
  for (std::size_t index = 0; index < observations.size(); ++index) total += item_for(shares, index, 1.0);
  Buffer<double> sums(all.adjacency->columns.size(), 0);
  for (std::size_t index = 0; index < observations.size(); ++index) {
    const double share = item_for(shares, index, 1.0) / total;
    for_each_common_entry(observations[index], all, [&](std::uint64_t from, std::uint64_t entry) {
      sums[entry] += share * observations[index].adjacency->weight(from);
    });
  }
  return sums;
}

/// Collective. Turns the mean weight over all observations into the posterior's share of that over those
/// that saw the pair.
void weigh_by_posterior(const Graph& all, const std::vector<Graph>& observations,
                        const FusionOptions& options, double disagreement,
                        const Buffer<std::uint16_t>& seen_by, Buffer<double>& weights) {
  std::vector<Source> sources;
  bool weighted = false;
  for (std::size_t index = 0; index < observations.size(); ++index) {
    sources.push_back(
        {item_for(options.mechanisms, index, {}), item_for(options.errors, index, disagreement)});
    weighted = weighted || observations[index].weighted;
  }
  const Buffer<double> probabilities = posteriors(all, observations, sources);
  const auto count = static_cast<double>(observations.size());
  for (std::size_t entry = 0; entry < weights.size(); ++entry) {
    const double seen = weighted ? weights[entry] * count / seen_by[entry] : 1;
    weights[entry] = probabilities[entry] < options.least_probability ? 0 : probabilities[entry] * seen;
  }
}

struct Union {
  Graph all;  ///< It keeps isolated vertices but miscounts them, and none of its counts is used.
  Buffer<std::uint16_t> seen_by;  ///< By entry, how many observations have it.
};

/// Collective.
Union union_of(const std::vector<Graph>& observations) {
  Graph all = observations[0];
  for (std::size_t index = 1; index < observations.size(); ++index) all = unite(all, observations[index]);
  Buffer<std::uint16_t> seen_by(all.adjacency->columns.size(), 0);
  for (const Graph& observation : observations) count_common_entries(all, observation, seen_by);
  return {std::move(all), std::move(seen_by)};
}

}  // namespace

std::vector<std::pair<std::string, FusionMethod>> fusion_choices() {
  return {{"sum", FusionMethod::sum}, {"bayes", FusionMethod::bayes}};
}

void check_fusion(const FusionOptions& options, std::size_t observations) {
  require_input(
      observations >= 2 && observations <= kMostObservations,
      fmt::format("fusion takes from 2 to {} observations, not {}; name a file or a folder for each",
                  kMostObservations, observations));
  for (const auto& [flag, given] :
       {std::pair{"--shares", options.shares.size()}, std::pair{"--mechanism", options.mechanisms.size()},
        std::pair{"--error", options.errors.size()}}) {
    require_input(given <= 1 || given == observations,
                  fmt::format("{} has {} values for {} observations; give one for each, or one for all", flag,
                              given, observations));
  }
  require_input(std::all_of(options.shares.begin(), options.shares.end(),
                            [](double share) { return share > 0 && std::isfinite(share); }),
                "--shares must be above 0; leave out an observation that should not count");
}

Fusion fuse_graphs(const std::vector<Graph>& observations, const FusionOptions& options) {
  check_fusion(options, observations.size());
  Union joined = union_of(observations);
  Fusion fusion{{}, disagreement_of(joined.all, joined.seen_by, observations.size())};
  std::vector<Graph> mended;
  if (!options.keep_confused) {
    std::vector<bool> trusted;
    for (std::size_t index = 0; index < observations.size(); ++index)
      trusted.push_back(item_for(options.mechanisms, index, {}).value_or(Mechanism::similarity) !=
                        Mechanism::similarity);
    const Confusions confusions = find_confusions(joined.all, observations, trusted, fusion.disagreement);
    fusion.confused_pairs = confusions.pairs;
    fusion.moved_ends = joined.all.comm.sum<std::uint64_t>(confusions.moves.size());
    for (std::size_t index = 0; confusions.pairs > 0 && index < observations.size(); ++index)
      mended.push_back(without_confusions(observations[index], confusions));
  }
  if (!mended.empty()) joined = union_of(mended);
  const std::vector<Graph>& seen = mended.empty() ? observations : mended;
  const Graph& all = joined.all;

  const bool bayes = options.method == FusionMethod::bayes;
  Buffer<double> weights = weighted_sum(all, seen, bayes ? std::vector<double>() : options.shares);
  if (bayes) weigh_by_posterior(all, seen, options, fusion.disagreement, joined.seen_by, weights);

  EdgeList& rows = fusion.edges;
  rows.weighted = true;
  for_each_edge(all, [&](LocalId vertex, LocalId other, std::uint64_t entry) {
    if (weights[entry] > 0) add_edge(rows, all.ids[vertex], all.ids[other], weights[entry]);
  });
  rows.declared = declared_vertices(all);
  return fusion;
}

}  // namespace residua
