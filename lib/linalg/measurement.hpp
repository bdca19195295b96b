#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "linalg/basis.hpp"
#include "linalg/known_spectrum.hpp"

namespace residua {

/// An eigenpair as measured from its vector, in the basis's unit.
struct MeasuredPair {
  double value;
  double residual;  ///< Divided by `divisor`.
  double divisor;
  std::size_t column;
};

/// What one attempt at a solve leaves. The vectors are in the first columns of the basis.
struct Attempt {
  std::vector<MeasuredPair> pairs;  ///< Largest first.
  std::uint64_t products = 0;
  std::optional<KnownSpectrum> spectrum = {};  ///< In the operator's own unit.
};

/// Whether rounding cannot tell an eigenvalue from zero, in an operator of this norm.
bool is_zero(const Basis& basis, double value, double norm);

/// What the residual of such a value is relative to: the norm, unless the whole operator cancels to rounding.
double zero_divisor(const Basis& basis, double norm);

/// Collective. Takes the Rayleigh quotients and residuals of `count` vectors from a fresh product. They start
/// at `first_panel`, from which the result counts its columns. The panel after their last is overwritten.
std::vector<MeasuredPair> measure(Basis& basis, std::size_t first_panel, std::size_t count, double norm);

double worst_residual(const std::vector<MeasuredPair>& pairs);

}  // namespace residua
