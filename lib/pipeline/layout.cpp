#include "pipeline/layout.hpp"

#include "linalg/sparse_matrix.hpp"
#include "pipeline/placement.hpp"

namespace residua {
namespace {

Block place_block(Job& job, const Graph& graph) {
  if (job.placement) return job.placement->place(job, graph);
  job.progress.status("laying out the matrix");
  return job.timed("redistribute", [&] { return distribute(graph, grid_for(job.comm.size())); });
}

}  // namespace

std::shared_ptr<const SparseMatrix> lay_out(Job& job, const Graph& graph, Banding banding) {
  return job.timed("prepare",
                   [&] { return std::make_shared<const SparseMatrix>(place_block(job, graph), banding); });
}

std::shared_ptr<const SparseMatrix> lay_out_and_release(Job& job, Graph& graph, Banding banding) {
  return job.timed("prepare", [&] {
    const Block block = place_block(job, graph);
    graph.adjacency.reset();
    return std::make_shared<const SparseMatrix>(block, banding);
  });
}

Eigenpairs solve_eigenproblem(Job& job, const SparseMatrix& matrix, const OperatorTerms& terms,
                              const EigenOptions& options) {
  Eigenpairs pairs = job.timed("eigensolver", [&] { return largest_eigenpairs(matrix, terms, options); });
  job.products += pairs.products;
  return pairs;
}

}  // namespace residua
