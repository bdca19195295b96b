#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"
#include "graph/vertex_names.hpp"
#include "links/queries.hpp"
#include "links/scores/families.hpp"
#include "links/walks/search.hpp"
#include "links/walks/walker.hpp"

namespace residua::links {
namespace {

constexpr std::uint64_t kMostIterations = 100'000;

/// Below this, 1 - weight x resistance may be rounding's version of the 0 that a bridge has.
constexpr double kMaybeBridge = 1e-6;

/// The Laplacian's Green function: the voltages when a unit current enters at a source and leaves its
/// component in proportion to the strengths, with a strength-weighted mean of 0. Undefined in other
/// components.
class Voltages : public SourceScorer {
 public:
  /// What a solve from a vertex tells about the vertex itself.
  struct Own {
    double voltage = kUndefined;
    double volume = 0;  ///< The sum of the strengths in its component.
  };

  Voltages(const SharedNetwork& graph, const ScoreOptions& options)
      : SourceScorer(graph, Walker::kLanes, options.progress),
        tolerance_(std::max(options.tolerance / 100, 1e-13)),
        search_(*graph),
        walker_(*graph),
        strengths_(walker_.strengths(Walker::Direction::forward)),
        own_(graph->owned()) {}

  [[nodiscard]] double unrelated() const override { return kUndefined; }
  [[nodiscard]] std::uint64_t products() const override { return walker_.products(); }
  [[nodiscard]] Own own(LocalId vertex) const { return vertex == kAbsent ? Own() : own_[vertex]; }

  /// `score` without its rounding, which differences of voltages would magnify.
  Scores between(const Pairs& pairs) { return compute(pairs, OwnLink::kept); }

 protected:
  void solve(Span<const Pair> starts) override {
    search_.run(starts);
    Walker::PerLane volumes{};
    const auto for_each_reached = [&](const auto& visit) {
      for (LocalId vertex = 0; vertex < network().owned(); ++vertex) {
        for (std::size_t lane = 0; network().degree(vertex) > 0 && lane < starts.size(); ++lane) {
          if (search_.distance(lane, vertex)) visit(vertex, lane);
        }
      }
    };
    for_each_reached([&](LocalId vertex, std::size_t lane) { volumes[lane] += network().strength(vertex); });
    comm().sum_each(volumes);
    walker_.start(starts, residuals_);
    for_each_reached([&](LocalId vertex, std::size_t lane) {
      residuals_.row(walker_.row_of(vertex))[lane] -= network().strength(vertex) / volumes[lane];
    });
    conjugate_gradients();
    for (std::size_t lane = 0; lane < starts.size(); ++lane) {
      const LocalId source = network().find_owned(starts[lane].source);
      if (network().degree(source) > 0) own_[source] = {at(lane, source).value, volumes[lane]};
    }
  }

  [[nodiscard]] Score at(std::size_t lane, LocalId target) const override {
    return {search_.distance(lane, target) ? voltages_.row(walker_.row_of(target))[lane] : kUndefined, 0};
  }

 private:
  /// Collective. For each lane, the sum of `term(row, lane, entry)`.
  template <class Term>
  Walker::PerLane sum_lanes(const Term& term) const {
    Walker::PerLane sums{};
    for_each_lane_entry(walker_.rows(), [&](std::size_t row, std::size_t lane, std::size_t entry) {
      sums[lane] += term(row, lane, entry);
    });
    comm().sum_each(sums);
    return sums;
  }

  /// Preconditioned by the strengths, which also keeps the weighted mean at 0. A lane that has converged
  /// rests.
  void conjugate_gradients() {
    walker_.clear(voltages_);
    walker_.clear(directions_);
    walker_.clear(images_);
    double* voltage = voltages_.values.data();
    double* residual = residuals_.values.data();
    double* direction = directions_.values.data();
    double* image = images_.values.data();
    Walker::PerLane step{};
    const auto advance = [&](std::size_t row, std::size_t lane, std::size_t entry) {
      voltage[entry] += step[lane] * direction[entry];
      residual[entry] -= step[lane] * image[entry];
      return residual[entry] * residual[entry] * (1 / strengths_[row]);
    };
    const Walker::PerLane first = sum_lanes(advance);
    Walker::PerLane size = first;
    Walker::PerLane kept{};
    for (std::uint64_t iteration = 0; size != Walker::PerLane{}; ++iteration) {
      if (iteration == kMostIterations) {
        throw SharedError(ExitCode::not_converged,
                          fmt::format("hitting times did not converge in {} steps; raise --tol", iteration));
      }
      for_each_lane_entry(walker_.rows(), [&](std::size_t row, std::size_t lane, std::size_t entry) {
        direction[entry] = residual[entry] * (1 / strengths_[row]) + kept[lane] * direction[entry];
      });
      walker_.step(directions_, images_);
      const Walker::PerLane curvature = sum_lanes([&](std::size_t row, std::size_t, std::size_t entry) {
        image[entry] = strengths_[row] * direction[entry] - image[entry];
        return image[entry] * direction[entry];
      });
      for (std::size_t lane = 0; lane < step.size(); ++lane)
        step[lane] = size[lane] > 0 ? size[lane] / curvature[lane] : 0;
      const Walker::PerLane next = sum_lanes(advance);
      for (std::size_t lane = 0; lane < step.size(); ++lane) {
        const bool goes_on = size[lane] > 0 && next[lane] > tolerance_ * tolerance_ * first[lane];
        kept[lane] = goes_on ? next[lane] / size[lane] : 0;
        size[lane] = goes_on ? next[lane] : 0;
      }
    }
  }

  double tolerance_;
  Search search_;
  Walker walker_;
  Buffer<double> strengths_;  ///< By row.
  std::vector<Own> own_;      ///< By owned vertex.
  Walker::Vectors voltages_;
  Walker::Vectors residuals_;
  Walker::Vectors directions_;
  Walker::Vectors images_;
};

/// Hitting and commute times, from one solve for each vertex of a pair. A link is left out by the
/// Sherman-Morrison formula, so that takes no more.
class TripScorer : public Scorer {
 public:
  TripScorer(const SharedNetwork& graph, const ScoreOptions& options, Trip trip)
      : Scorer(graph), trip_(trip), options_(options), voltages_(graph, options) {}

  [[nodiscard]] double unrelated() const override { return -kInfinity; }
  [[nodiscard]] bool symmetric() const override {
    return trip_ == Trip::commute || trip_ == Trip::normed_commute;
  }
  [[nodiscard]] std::uint64_t products() const override { return voltages_.products(); }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    const auto end_of = [&](Pair pair) {
      const LocalId vertex = network().find_owned(pair.source);
      return End{voltages_.own(vertex), network().strength(vertex),
                 own == OwnLink::left_out ? network().weight_of(pair) : 0};
    };
    Pairs asked = pairs;
    const AtEnds<End> known = ask_ends(comm(), pairs, end_of);
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      if (std::isnan(known.target[pair].own.voltage))
        asked.push_back({pairs[pair].target, pairs[pair].target});
    }
    Scores scores = voltages_.between(asked);
    scores.resize(pairs.size());
    const AtEnds<End> ends = ask_ends(comm(), pairs, end_of);
    Pairs doubtful;
    std::vector<std::size_t> places;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      const End& source = ends.source[pair];
      const End& target = ends.target[pair];
      const double between = scores[pair].value;
      scores[pair] = std::isnan(between) ? Score{-kInfinity, 0} : score_of(source, target, between);
      if (1 - source.left_out * resistance(source, target, between) < kMaybeBridge) {
        doubtful.push_back(pairs[pair]);
        places.push_back(pair);
      }
    }
    if (!comm().any(!doubtful.empty())) return scores;
    const Scores distances = distance_scorer({shared_network()}, options_)->score(doubtful, own);
    for (std::size_t pair = 0; pair < doubtful.size(); ++pair) {
      if (std::isinf(distances[pair].value)) scores[places[pair]] = {-kInfinity, 0};
    }
    return scores;
  }

 private:
  struct End {
    Voltages::Own own;
    double strength;
    double left_out;  ///< The weight of the pair's link, if it is.
  };

  static double resistance(const End& source, const End& target, double between) {
    return source.own.voltage + target.own.voltage - 2 * between;
  }

  [[nodiscard]] Score score_of(const End& source, const End& target, double between) const {
    const double volume = source.own.volume;
    const double weight = source.left_out;
    const double through_link = weight * resistance(source, target, between);
    const double detour = std::max(1 - through_link, options_.tolerance);
    const bool normed = trip_ == Trip::normed_hitting || trip_ == Trip::normed_commute;
    Score score{0, 0};
    for (const End* end : {&target, &source}) {
      const double scale = (normed ? (end->strength - weight) / (volume - 2 * weight) : 1) / detour;
      score.value -= scale * (volume * (end->own.voltage - between) - through_link);
      score.error += scale * volume * (source.own.voltage + target.own.voltage) * options_.tolerance / detour;
      if (!symmetric()) break;
    }
    return score;
  }

  Trip trip_;
  ScoreOptions options_;
  Voltages voltages_;
};

}  // namespace

OwnedScorer trip_scorer(const Evidence& evidence, const ScoreOptions& options, Trip trip) {
  return std::make_unique<TripScorer>(evidence.network, options, trip);
}

}  // namespace residua::links
