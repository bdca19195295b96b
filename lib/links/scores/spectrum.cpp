#include "links/scores/spectrum.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "graph/overlay.hpp"
#include "linalg/sparse_matrix.hpp"
#include "links/walks/walker.hpp"

namespace residua::links {
namespace {

Graph negative_of(const Graph& graph) {
  Buffer<double> weights(graph.adjacency->columns.size());
  for (std::size_t entry = 0; entry < weights.size(); ++entry)
    weights[entry] = -graph.adjacency->weight(entry);
  return reweigh(graph, std::move(weights));
}

}  // namespace

Eigenpairs adjacency_eigenpairs(const Graph& graph, std::size_t count, bool negated, double tolerance,
                                const ScoreOptions& options) {
  EigenOptions solver;
  solver.count = count;
  solver.tolerance = tolerance;
  solver.seed = options.seed;
  solver.progress = options.progress;
  const std::size_t row_bytes = banding_for(solver).row_bytes;
  const auto matrix =
      negated ? adjacency_matrix(negative_of(graph), row_bytes) : adjacency_matrix(graph, row_bytes);
  Eigenpairs pairs = largest_eigenpairs(*matrix, OperatorTerms(), solver);
  if (!pairs.converged) {
    throw SharedError(
        ExitCode::not_converged,
        fmt::format("--method {}: the eigenvectors did not converge to {} in {} products; raise "
                    "--tol or lower --rank",
                    options.method, tolerance, pairs.products));
  }
  return pairs;
}

void require_katz_converges(double beta, double largest_eigenvalue) {
  require_input(
      beta * largest_eigenvalue < 0.999,
      fmt::format("--beta {}: a sum over walks of every length needs less than {:.4g} on this graph; "
                  "lower it, or use --method katz with a --length",
                  beta, 0.999 / largest_eigenvalue));
}

}  // namespace residua::links
