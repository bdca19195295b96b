#pragma once

#include <cstddef>

#include "links/scorer.hpp"
#include "links/two_steps.hpp"

namespace residua::links {

/// Sums over the walks from one source, in the time it takes to follow them. Every rank learns the vertices
/// that the walks have reached so far, and takes the next step over its own links. All of it is collective.
class Spreading {
 public:
  /// For walks of 1 to `length` steps. Refers to `network`.
  Spreading(const Network& network, Damping damping, std::size_t length);

  /// Whether these sources, which all ranks name alike, have so few walks that this beats matrix products.
  [[nodiscard]] bool suits(Span<const VertexId> sources) const;

  /// As `Scorer::sweep`. Each sum is multiplied by the damping's constant, and has this error.
  void sweep(Span<const VertexId> sources, double error, SweepSink& sink);

 private:
  struct Reached {
    VertexId id;
    double sum;
  };

  void sum_walks(VertexId source);
  void add(const TwoSteps::Step& step);

  const Network& network_;
  Damping damping_;
  std::size_t length_;
  TwoSteps walks_;
  SparseSums sums_;
  Buffer<double> counts_;          ///< By owned vertex: how many walks start there,
  Buffer<double> shorter_counts_;  ///< and how many of them have a step left to take.
  Buffer<TwoSteps::Step> steps_;
};

}  // namespace residua::links
