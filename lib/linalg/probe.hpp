#pragma once

#include "linalg/filter_design.hpp"
#include "linalg/ritz_pairs.hpp"

namespace residua {

/// The steps that a solve makes without a filter, to learn about the spectrum.
inline constexpr Eigen::Index kProbeSteps = 5;

struct Probe {
  /// Set if the smallest Ritz pair stands far below the rest, as subtracting E[A] often makes it. This filter
  /// makes its vector accurate enough to be lifted out of the way without moving the wanted pairs, which
  /// leaves the solve's filter a much shorter interval to damp.
  std::optional<ChebyshevFilter> outlier_filter;
  /// The leading values rise together, far closer to each other than to convergence: the solve will be long.
  bool flat = false;
  /// Here `edge` and `target` are guesses, not bounds. `low` leaves out a lifted pair.
  SpectrumEstimate spectrum{};
};

Probe read_probe(const RitzPairs& ritz, Eigen::Index count, double tolerance);

}  // namespace residua
