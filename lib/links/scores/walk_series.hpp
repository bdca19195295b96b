#pragma once

#include <cstddef>
#include <optional>

#include "links/scorer.hpp"
#include "links/walks/two_steps.hpp"
#include "links/walks/walker.hpp"

namespace residua::links {

/// The steps after which a geometric series of this ratio has no more than `tolerance` left.
std::size_t steps_to_converge(double ratio, double tolerance);

/// Sums over the walks from a few sources, by one panel product for each step.
class WalkSeries : public SourceScorer {
 public:
  enum class Damped {
    inside,   ///< At each inner vertex, by all its links.
    leaving,  ///< At the start too, and by the links that a walk may leave by.
  };

  WalkSeries(const SharedNetwork& graph, Damping damping, Damped where, const ScoreOptions& options)
      : SourceScorer(graph, Walker::kLanes, options.progress), damping_(damping), where_(where) {}

  [[nodiscard]] std::uint64_t products() const override { return walker_ ? walker_->products() : 0; }

 protected:
  /// Collective. Over those of 1 to `length` steps.
  void sum_walks(Span<const Pair> starts, std::size_t length);

  /// Collective. Over those of 0 steps or more, by Chebyshev's iteration. They must be damped on leaving, by
  /// strength, and have no directions, so that a step's eigenvalues are real and within the constant.
  void approach_limit(Span<const Pair> starts, std::size_t iterations);

  [[nodiscard]] double sum_at(std::size_t lane, LocalId vertex) const {
    return sums_.row(walker_->row_of(vertex))[lane];
  }

  Damping damping_;
  std::optional<Walker> walker_;
  Buffer<double> strengths_;  ///< By row.
  Walker::Vectors sums_;

 private:
  void prepare();
  void damp(const Walker::Vectors& walks);

  Damped where_;
  Buffer<double> factors_;  ///< By row.
  Walker::Vectors front_;
  Walker::Vectors next_;
  Walker::Vectors earlier_;
};

}  // namespace residua::links
