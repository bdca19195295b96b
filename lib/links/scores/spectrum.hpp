#pragma once

#include <cstddef>

#include "linalg/eigensolver.hpp"
#include "links/options.hpp"

namespace residua::links {

/// Collective. The largest eigenpairs of the adjacency matrix, or with `negated` those of its negative. A
/// solve that does not converge is a SharedError.
Eigenpairs adjacency_eigenpairs(const Graph& graph, std::size_t count, bool negated, double tolerance,
                                const ScoreOptions& options);

/// Refuses a beta for which Katz's sum over all walks has no limit.
void require_katz_converges(double beta, double largest_eigenvalue);

}  // namespace residua::links
