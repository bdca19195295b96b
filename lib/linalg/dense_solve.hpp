#pragma once

#include "core/communicator.hpp"
#include "linalg/krylov_schur.hpp"

namespace residua {

/// Collective. As `krylov_schur`, for an operator with hardly more rows than a Krylov basis has columns:
/// forms it on every rank, and solves it directly.
SolveOutcome dense_solve(const Communicator& comm, Basis& basis, const ProblemShape& shape);

}  // namespace residua
