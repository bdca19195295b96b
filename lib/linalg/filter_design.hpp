#pragma once

#include <optional>

#include "linalg/chebyshev.hpp"

namespace residua {

/// What the Ritz values so far say about the spectrum. All but `low` are lower bounds, by interlacing, so a
/// filter cut at or below `edge` cannot damp a wanted eigenvalue.
struct SpectrumEstimate {
  double low;     ///< The smallest eigenvalue.
  double edge;    ///< The last that a restart keeps; convergence depends on the gap down to it.
  double target;  ///< The last that is wanted.
  double top;
};

/// The work left, and its prices in products of one block.
struct FilterCosts {
  double reduction;      ///< The factor by which residuals still have to fall.
  double step;           ///< Orthogonalising a block, with its share of the restarts.
  double restart_steps;  ///< The steps lost by starting again with another filter.
  double most_range;     ///< The largest p(top) / p(target) that the precision can carry.
};

/// A filter worth starting again for, if there is one. A higher degree trades orthogonalisation for products,
/// but overshoots further at the end.
std::optional<ChebyshevFilter> better_filter(const ChebyshevFilter& current, const SpectrumEstimate& spectrum,
                                             const FilterCosts& costs);

}  // namespace residua
