#pragma once

#include "graph/graph.hpp"
#include "linalg/eigensolver.hpp"
#include "model/expectation.hpp"

namespace residua {

enum class Scaling {
  none,    ///< A - E[A]
  degree,  ///< (D + t)^(-1/2) (A - E[A]) (D + t)^(-1/2), where t is half the mean degree of connected
           ///< vertices
};

/// Collective. The terms that make the graph's adjacency matrix its residual. They refer to `expectation`.
///
///     const SparseMatrix matrix(distribute(graph, grid_for(graph.comm.size())));
///     largest_eigenpairs(matrix, residual_terms(graph, expectation, Scaling::degree), options);
OperatorTerms residual_terms(const Graph& graph, const Expectation& expectation, Scaling scaling);

}  // namespace residua
