#pragma once

#include <optional>

#include "linalg/chebyshev.hpp"

namespace residua {

/// What the Ritz values so far say about the spectrum. Ritz values are lower bounds, by interlacing, so a
/// filter cut at or below one cannot damp the eigenvalue it stands for.
struct SpectrumEstimate {
  double low;     ///< The smallest eigenvalue.
  double edge;    ///< The last that a restart keeps; convergence depends on the gap down to it.
  double target;  ///< The last that is wanted.
  double top;
};

/// The work left, and its prices in products of one block.
struct FilterCosts {
  double reduction;      ///< The factor by which residuals still have to fall.
  double recent_rate;    ///< Their logarithm's recent fall in a step.
  double step;           ///< Orthogonalising a block, with its share of the restarts.
  double setback;        ///< The reduction needed after starting again with another filter.
  double restart_steps;  ///< The further steps that starting again takes.
  double least_width;    ///< The shortest interval that a filter can damp without magnifying rounding.
  double most_range;     ///< The largest p(top) / p(target) that the precision can carry.
  double most_degree;    ///< The highest that a first filter can afford.
};

/// A filtered value must exceed this to be told from the damped ones, which reach 1.
inline constexpr double kClearOfDamping = 1.02;

/// A filter of low degree cut at `edge`, unless orthogonalising is cheap anyway. Such a filter loses little
/// if the estimates are poor. A `flat` spectrum will take many products, and is given three times the degree.
std::optional<ChebyshevFilter> first_filter(const SpectrumEstimate& spectrum, bool flat,
                                            const FilterCosts& costs);

/// A filter worth starting again for, if there is one. A higher degree trades orthogonalisation for products,
/// but overshoots further at the end. The present iteration feels the spectrum only from `felt_low` up, since
/// a pair that its restarts keep no longer slows it. A new filter would have to damp that pair too.
std::optional<ChebyshevFilter> better_filter(const ChebyshevFilter& current, double felt_low,
                                             const SpectrumEstimate& spectrum, const FilterCosts& costs);

}  // namespace residua
