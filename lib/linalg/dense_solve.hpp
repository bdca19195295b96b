#pragma once

#include "core/communicator.hpp"
#include "linalg/measurement.hpp"
#include "linalg/solver_plan.hpp"

namespace residua {

/// Collective. For an operator with hardly more rows than a Krylov basis has columns:
/// forms it on every rank, and solves it directly.
Attempt dense_solve(const Communicator& comm, Basis& basis, const ProblemShape& shape);

}  // namespace residua
