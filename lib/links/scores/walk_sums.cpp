#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/error.hpp"
#include "links/scores/families.hpp"
#include "links/scores/spectrum.hpp"
#include "links/scores/walk_series.hpp"
#include "links/walks/short_walks.hpp"
#include "links/walks/spreading.hpp"

namespace residua::links {
namespace {

/// Katz's score and the local walk. Given pairs need no product while their walks are short.
class DampedWalks : public WalkSeries {
 public:
  /// `tail` bounds what longer walks would add, if they belong to the score.
  DampedWalks(const SharedNetwork& graph, Damping damping, std::size_t length, double tail,
              const ScoreOptions& options)
      : WalkSeries(graph, damping, Damped::inside, options),
        length_(length),
        tail_(tail),
        options_(options) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    if (!spreading_) spreading_.emplace(network(), damping_, length_);
    if (spreading_->suits(sources)) return spreading_->sweep(sources, tail_, sink);
    SourceScorer::sweep(sources, sink);
  }

  // A walk ends at one given vertex by its last link at most, so by the heaviest.
  Buffer<double> bounds() override {
    const Network& graph = network();
    Buffer<double> sums(graph.owned(), 0.0);
    for (std::size_t step = 1; step < length_; ++step) {
      const auto most_through = [&](LocalId vertex) {
        const LocalId onward = graph.onward_vertex(vertex);
        return damping_.at(graph.whole_strength(vertex)) *
               (graph.heaviest_link(onward) + (onward == kAbsent ? 0 : sums[onward]));
      };
      sums = graph.sum_over_neighbours(graph.by_owned(most_through), true);
    }
    return graph.by_owned([&](LocalId vertex) { return damping_.constant * sums[vertex]; });
  }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    if (length_ > ShortWalks::kLongest) return SourceScorer::compute(pairs, own);
    if (!short_walks_) short_walks_.emplace(network(), damping_, options_);
    Scores scores = short_walks_->sum(pairs, own, length_);
    for (Score& score : scores)
      score = {score.value * damping_.constant, score.error * damping_.constant + tail_};
    return scores;
  }

  void solve(Span<const Pair> starts) override { sum_walks(starts, length_); }

  [[nodiscard]] Score at(std::size_t lane, LocalId target) const override {
    return {damping_.constant * sum_at(lane, target), tail_};
  }

 private:
  std::size_t length_;
  double tail_;
  ScoreOptions options_;
  std::optional<ShortWalks> short_walks_;
  std::optional<Spreading> spreading_;
};

/// Only walks of an odd length cross a bipartite graph.
std::size_t longest_walk(const Evidence& evidence, const ScoreOptions& options) {
  const std::size_t length = options.length.value_or(ShortWalks::kLongest);
  const bool crosses = evidence.network->graph().kind == GraphKind::bipartite &&
                       options.sides == Sides::across && options.bigrams.similar == 0;
  return crosses && length > 0 && length % 2 == 0 ? length - 1 : length;
}

/// Collective. Refuses sums that a double cannot hold. None exceeds that of all the walks from its source.
void require_finite_katz(const Network& network, double beta, std::size_t length) {
  const auto largest = [&](const Buffer<double>& values) {
    return network.comm().max(values.empty() ? 0 : *std::max_element(values.begin(), values.end()));
  };
  constexpr double kLargestSum = 1e307;
  Buffer<double> sums = network.by_owned([&](LocalId vertex) { return network.strength(vertex); });
  const double strength = largest(sums);
  const double limit = kLargestSum / std::max(beta, 1.0);
  if (strength * std::pow(1 + beta * strength, static_cast<double>(length - 1)) < limit) return;
  const auto through = [&](LocalId vertex) {
    const LocalId onward = network.onward_vertex(vertex);
    return 1 + (onward == kAbsent ? 0 : beta * sums[onward]);
  };
  for (std::size_t steps = 1; steps <= length; ++steps) {
    if (steps > 1) sums = network.sum_over_neighbours(network.by_owned(through), true);
    require_input(
        largest(sums) < limit,
        fmt::format("--method katz: with --beta {}, the walks of {} links add up to more than a number "
                    "can hold; lower --beta or --length, or divide the weights by a constant",
                    beta, steps));
  }
}

}  // namespace

OwnedScorer katz_scorer(const Evidence& evidence, const ScoreOptions& options) {
  std::size_t length = longest_walk(evidence, options);
  double tail = 0;
  if (length == 0) {
    // The largest singular value, and so the norm of one step, to a tolerance that is allowed for below.
    constexpr double kTolerance = 1e-4;
    const Graph& graph = evidence.network->graph();
    const double norm =
        graph.counts.edges == 0 ? 1 : adjacency_eigenpairs(graph, 1, false, kTolerance, options).values[0];
    require_katz_converges(options.beta, norm);
    const double ratio = options.beta * norm * (1 + kTolerance);
    length = steps_to_converge(ratio, options.tolerance) + 1;
    tail = std::pow(ratio, static_cast<double>(length + 1)) / (1 - ratio);
  } else {
    require_finite_katz(*evidence.network, options.beta, length);
  }
  return std::make_unique<DampedWalks>(evidence.network, Damping{options.beta, false}, length, tail, options);
}

OwnedScorer local_walk_scorer(const Evidence& evidence, const ScoreOptions& options) {
  const std::size_t length = longest_walk(evidence, options);
  require_input(length > 0, "--length 0: local-walk has no limit over walks of every length; give 1 or more");
  return std::make_unique<DampedWalks>(evidence.network, Damping{1, true}, length, 0, options);
}

}  // namespace residua::links
