#pragma once

#include "linalg/eigensolver.hpp"
#include "model/models.hpp"
#include "model/residual.hpp"
#include "pipeline/input.hpp"

namespace residua {

class StoreWriter;

struct EigsSettings {
  EigenOptions solver;
  Scaling scaling = Scaling::none;
  ModelOptions model;
};

struct EigsResult {
  Eigenpairs pairs;           ///< Check `converged`: a solve that falls short is not an error.
  Buffer<VertexId> vertices;  ///< Of this rank's rows of the vectors, with their roles.
  VertexNames names;
  GraphKind kind = GraphKind::undirected;
  GraphCounts counts;
  ModelSummary model;
};

/// The largest eigenpairs of the graph's residual against the model. Those of a directed or bipartite graph
/// come as `split_into_singular_vectors` leaves them.
EigsResult run_eigs(Job& job, InputRows rows, const EigsSettings& settings = {});

/// Collective. Writes /eigenvalues, /residuals, /eigenvectors and the /vertices of its rows.
void store_eigenpairs(const Communicator& comm, const EigsResult& result, StoreWriter& store);

}  // namespace residua
