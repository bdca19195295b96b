#pragma once

#include <memory>

#include "graph/graph.hpp"
#include "linalg/eigensolver.hpp"
#include "pipeline/job.hpp"

namespace residua {

/// Part of the phase "prepare". Lays the adjacency matrix out over the ranks, ready for products.
std::shared_ptr<const SparseMatrix> lay_out(Job& job, const Graph& graph, Banding banding = {});

/// The same, but lets go of the graph's adjacency as early as it can, which lowers the peak of memory.
std::shared_ptr<const SparseMatrix> lay_out_and_release(Job& job, Graph& graph, Banding banding);

/// `largest_eigenpairs`, with its products and its time, as the phase "eigensolver", on the job's accounts.
Eigenpairs solve_eigenproblem(Job& job, const SparseMatrix& matrix, const OperatorTerms& terms,
                              const EigenOptions& options);

}  // namespace residua
