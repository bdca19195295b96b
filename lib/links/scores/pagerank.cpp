#include <algorithm>
#include <cmath>

#include "links/scores/families.hpp"
#include "links/scores/walk_series.hpp"

namespace residua::links {
namespace {

/// Collective. How many bring every share of the visits within the tolerance; infinite in a directed graph.
/// The error at a vertex may exceed the polynomial's by the square root of its strength over the root's.
double chebyshev_iterations(const Network& network, double ratio, double tolerance) {
  if (network.directed() || ratio == 0) return kInfinity;
  double strongest = 0;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex)
    strongest = std::max(strongest, network.strength(vertex));
  const double spread = std::max(1.0, network.comm().max(strongest) / network.lightest_link());
  return std::ceil(std::acosh(std::sqrt(spread) / std::min(tolerance, 1.0)) / std::acosh(1 / ratio));
}

/// A walk that is stuck returns to its root, which only scales the visits, so they are scaled to a sum of 1.
/// Without directions, the walk from the other end follows from this one, since both are reversible.
class RootedPageRank : public WalkSeries {
 public:
  RootedPageRank(const SharedNetwork& graph, const ScoreOptions& options)
      : WalkSeries(graph, {1 - options.restart, true}, Damped::leaving, options),
        tolerance_(options.tolerance),
        length_(steps_to_converge(damping_.constant, tolerance_)),
        iterations_(chebyshev_iterations(*graph, damping_.constant, tolerance_)) {}

 protected:
  void solve(Span<const Pair> starts) override {
    const bool accelerates = iterations_ < static_cast<double>(length_);
    if (accelerates) {
      approach_limit(starts, static_cast<std::size_t>(iterations_));
    } else {
      sum_walks(starts, length_);
    }
    visits_ = {};
    root_strengths_ = {};
    for_each_lane_entry(walker_->rows(), [&](auto, std::size_t lane, std::size_t entry) {
      visits_[lane] += sums_.values[entry];
    });
    for (std::size_t lane = 0; lane < starts.size(); ++lane) {
      const Walker::Lane& start = walker_->lanes()[lane];
      if (start.source != kAbsent) root_strengths_[lane] = strengths_[start.source] - start.weight;
    }
    comm().sum_each(visits_);
    for (double& visits : visits_) visits = accelerates ? 1 / (1 - damping_.constant) : 1 + visits;
    comm().sum_each(root_strengths_);
  }

  [[nodiscard]] Score at(std::size_t lane, LocalId target) const override {
    const double share = std::max(0.0, sum_at(lane, target)) / visits_[lane];
    if (network().directed() || share == 0) return {share, tolerance_};
    const Walker::Lane& start = walker_->lanes()[lane];
    const double strength =
        network().strength(target) - (walker_->row_of(target) == start.partner ? start.weight : 0);
    const double both_ways = 1 + root_strengths_[lane] / strength;
    return {share * both_ways, 2 * tolerance_};
  }

 private:
  double tolerance_;
  std::size_t length_;
  double iterations_;
  Walker::PerLane visits_{};
  Walker::PerLane root_strengths_{};
};

}  // namespace

OwnedScorer pagerank_scorer(const Evidence& evidence, const ScoreOptions& options) {
  return std::make_unique<RootedPageRank>(evidence.network, options);
}

}  // namespace residua::links
