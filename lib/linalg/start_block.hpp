#pragma once

#include "linalg/eigensolver.hpp"
#include "linalg/solver_plan.hpp"

namespace residua {

/// Collective. Fills the basis's first block with the options' start vectors, if any, and with noise.
void fill_start_block(Basis& basis, const ProblemShape& shape, const SolverPlan& plan,
                      const EigenOptions& options);

}  // namespace residua
