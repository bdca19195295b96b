#pragma once

#include "linalg/filter_design.hpp"
#include "linalg/ritz_pairs.hpp"

namespace residua {

/// What the first few steps of a solve, made without a filter, say about the spectrum.
struct Probe {
  /// More steps would not say much more.
  bool complete = false;
  /// The smallest Ritz pair stands far below the rest, as subtracting E[A] often makes it, and is accurate
  /// enough to be lifted out of the way without moving the wanted pairs. The filter then has a much shorter
  /// interval to damp.
  bool lift_lowest = false;
  /// The leading values rise together, far closer to each other than to convergence: the solve will be long.
  bool flat = false;
  /// Here `edge` and `target` are guesses, not bounds. `low` leaves out a lifted pair.
  SpectrumEstimate spectrum{};
};

Probe read_probe(const RitzPairs& ritz, Eigen::Index count, double tolerance);

}  // namespace residua
