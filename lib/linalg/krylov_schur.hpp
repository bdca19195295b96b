#pragma once

#include <cstdint>

#include "linalg/basis.hpp"
#include "linalg/eigensolver.hpp"
#include "linalg/solver_plan.hpp"

namespace residua {

struct SolveOutcome {
  std::uint64_t products = 0;
  double norm = 0;  ///< An estimate of the operator's, in the basis's unit.
};

/// Collective. Leaves estimates of the leading eigenvectors in the first columns of the basis, with zeros to
/// the end of their last panel. It stops when their residuals should meet the tolerance, or after
/// `options.max_products`; the caller checks which. The shape gives the count and the tolerance.
///
/// The first fill of the basis uses the operator itself. Its Ritz values then choose a Chebyshev filter, and
/// each restart asks whether a better one is worth changing to.
SolveOutcome krylov_schur(Basis& basis, const ProblemShape& shape, const SolverPlan& plan,
                          const EigenOptions& options);

/// Whether rounding cannot tell an eigenvalue from zero, in an operator of this norm.
bool is_zero(const Basis& basis, double value, double norm);

}  // namespace residua
