#include "links/walks/link_walks.hpp"

#include <algorithm>
#include <cmath>

#include "links/walks/cycles.hpp"

namespace residua::links {
namespace {

/// Scoring every link costs less than following the walks of one in so many.
constexpr std::uint64_t kShareOfLinks = 4;

/// A difference may be this many times smaller than its terms.
constexpr double kMostCancellation = 32;

/// The rounding of a difference is less than this share of its terms.
constexpr double kRounding = 1e-11;

/// Collective. Judges by a sample that follows from the ids, and so is the same on any rank count.
bool has_many_links(const Network& network, const Pairs& pairs) {
  constexpr double kSample = 4096;
  const Communicator& comm = network.comm();
  const std::uint64_t edges = network.graph().counts.edges;
  const auto asked = comm.sum<std::uint64_t>(pairs.size());
  if (kShareOfLinks * asked <= edges) return false;
  const std::uint64_t one_in = std::uint64_t{1} << std::ilogb(1 + static_cast<double>(asked) / kSample);
  const auto is_drawn = [&](std::size_t pair) {
    return (mix_bits(mix_bits(pairs[pair].source) + pairs[pair].target) & (one_in - 1)) == 0;
  };
  const Buffer<double> weights = link_weights(network, select_pairs(pairs, is_drawn));
  const auto links = std::count_if(weights.begin(), weights.end(), [](double weight) { return weight > 0; });
  return kShareOfLinks * one_in * comm.sum(static_cast<std::uint64_t>(links)) > edges;
}

/// Collective. What no walk of two to four steps weighs less than.
double lightest_walk(const Network& network, const UpwardLinks& upward) {
  double factor = kInfinity;
  for (const UpwardLinks::Vertex& vertex : upward.vertices())
    factor = std::min(factor, vertex.degree > 0 ? vertex.factor : kInfinity);
  const double weight = network.lightest_link();
  const double step = weight * network.comm().min(factor);
  return weight * std::min(step, step * step * step);
}

struct End : Cycles::Triangles {
  double round_trips;  ///< To a neighbour and back.
  double factor;
  double strength;
};

/// A link, with its sums in `Cycles`.
struct Link {
  double weight;
  double triangles;
  double longer;
  const End& lower;
  const End& upper;

  /// The walk that crosses it three times, without one of the crossings.
  [[nodiscard]] double there_and_back() const { return weight * lower.factor * weight * upper.factor; }

  /// Adds the walks that cross it, and make a trip from one end.
  [[nodiscard]] double kept() const {
    const double trips = lower.factor * lower.round_trips + upper.factor * (upper.round_trips + upper.as_top);
    return triangles + longer + weight * (1 + trips - there_and_back());
  }

  /// Takes out the walks that cross it and go round a triangle. Those that go from an end to another
  /// neighbour and back gain, since the end is weaker without the link.
  [[nodiscard]] double left_out(Damping damping, double lightest) const {
    const double crossings =
        weight * (lower.factor * (lower.as_top + lower.below_top) + upper.factor * upper.below_top);
    const auto gain = [&](const End& end, const End& other) {
      return std::max(0.0, damping.at(end.strength - weight) - end.factor) *
             std::max(0.0, end.round_trips - weight * other.factor * weight);
    };
    double sum = longer - crossings;
    if (triangles > 0) sum += triangles * (1 + there_and_back() + gain(lower, upper) + gain(upper, lower));
    if (kMostCancellation * sum >= crossings) return sum;
    return sum + kRounding * crossings < lightest / 2 ? 0 : kUndefined;
  }
};

/// Collective. By key.
Buffer<End> describe_ends(const Network& network, const TwoSteps& walks, const UpwardLinks& upward,
                          const Cycles& cycles) {
  const Adjacency& rows = upward.rows();
  Buffer<End> ends(network.owned());
  Buffer<double> factors(network.graph().ids.size());
  for (LocalId vertex = 0; vertex < factors.size(); ++vertex)
    factors[upward.key_of(vertex)] = walks.factor_of(vertex);
  for (LocalId end = 0; end < walks.ends(); ++end) {
    double trips = upward.vertices()[end].trips_down;
    for (std::uint64_t entry = rows.offsets[end]; entry < rows.offsets[end + 1]; ++entry)
      trips += rows.weight(entry) * factors[rows.columns[entry]] * rows.weight(entry);
    ends[end] = {cycles.at_ends[end], trips, factors[end], network.strength(walks.vertex_of(end))};
  }
  if (network.comm().size() == 1) return ends;
  Buffer<End> by_vertex(network.owned());
  for (LocalId end = 0; end < walks.ends(); ++end) by_vertex[walks.vertex_of(end)] = ends[end];
  network.halo().extend(by_vertex);
  ends.resize(by_vertex.size());
  for (LocalId ghost = network.owned(); ghost < by_vertex.size(); ++ghost)
    ends[upward.key_of(ghost)] = by_vertex[ghost];
  return ends;
}

/// Collective. By upward entry.
Buffer<double> sum_by_link(const Network& network, const TwoSteps& walks, const UpwardLinks& upward,
                           Damping damping, OwnLink own, const Progress& progress) {
  Cycles cycles = sum_cycles(network, walks, upward, progress);
  const Buffer<End> ends = describe_ends(network, walks, upward, cycles);
  const double lightest = lightest_walk(network, upward);
  const Adjacency& rows = upward.rows();
  for (LocalId end = 0; end < walks.ends(); ++end) {
    for (std::uint64_t entry = rows.offsets[end]; entry < rows.offsets[end + 1]; ++entry) {
      __builtin_prefetch(&ends[rows.columns[std::min(entry + 16, rows.columns.size() - 1)]]);
      const Link link{rows.weight(entry), cycles.triangles[entry], cycles.longer[entry], ends[end],
                      ends[rows.columns[entry]]};
      cycles.longer[entry] = own == OwnLink::kept ? link.kept() : link.left_out(damping, lightest);
    }
  }
  return std::move(cycles.longer);
}

}  // namespace

std::optional<Scores> sum_link_walks(const Network& network, const TwoSteps& walks, Damping damping,
                                     const Pairs& pairs, OwnLink own, const ScoreOptions& options) {
  if (network.graph().kind != GraphKind::undirected || !has_many_links(network, pairs)) return std::nullopt;
  const UpwardLinks upward(network, walks);
  if (options.error > 0 && !upward.work_is_within(options.exact_work)) return std::nullopt;
  const Buffer<double> sums = sum_by_link(network, walks, upward, damping, own, options.progress);

  const AtEnds<LocalId> degrees = end_degrees(network, pairs);
  const auto lower_end_first = [&](std::size_t index) {
    const Pair pair = pairs[index];
    const bool falls = Rung{pair.source, degrees.source[index]} < Rung{pair.target, degrees.target[index]};
    return falls ? pair.reversed() : pair;
  };
  Scores scores = ask(network.comm(), pairs.size(), lower_end_first, [&](Pair pair) {
    const std::optional<std::uint64_t> entry = upward.entry_of(pair);
    return Score{entry ? sums[*entry] : kUndefined, 0};
  });
  return scores;
}

}  // namespace residua::links
