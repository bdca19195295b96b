#pragma once

#include <optional>

#include "graph/graph.hpp"
#include "linalg/eigensolver.hpp"
#include "pipeline/job.hpp"

namespace residua {

/// Eigenvectors that outlive their graph, to start the solve of the next.
struct WarmStart {
  Buffer<VertexId> vertices;  ///< Of this rank's rows: those whose home it is, ascending, with their roles.
  Vectors vectors;
  std::optional<KnownSpectrum> spectrum = {};  ///< For a caller that wants converged vectors to pass on.

  /// Collective. Lays the graph out and solves from these vectors, in which a new vertex starts at 0.
  Eigenpairs solve(Job& job, const Graph& graph, const OperatorTerms& terms, EigenOptions options);
};

}  // namespace residua
