#pragma once

#include "linalg/eigensolver.hpp"
#include "linalg/measurement.hpp"
#include "linalg/solver_plan.hpp"

namespace residua {

/// Collective. Iterates until the measured residuals meet the shape's tolerance, rounding stops them from
/// falling, or `options.max_products` are spent.
///
/// A few steps on the operator itself choose a Chebyshev filter, unless the spectrum is known, and each
/// restart asks whether another is worth changing to.
Attempt krylov_schur(Basis& basis, const ProblemShape& shape, const SolverPlan& plan,
                     const EigenOptions& options);

}  // namespace residua
