#pragma once

#include <optional>
#include <string>

#include "linalg/eigensolver.hpp"
#include "model/models.hpp"
#include "partition/known_parts.hpp"
#include "pipeline/time/time_settings.hpp"
#include "subgraphs/statistics/calibration.hpp"

namespace residua {

// The stages of `detect` and `eigs`, each saved in the job's checkpoints and taken from there if an earlier
// run did it. For a job without checkpoints they are the plain stages. All are collective.

/// `Checkpoints::end_stage`.
void end_stage(Job& job);

/// `fit_model`, for a job that fits one model.
FittedModel fit_resumably(Job& job, const Graph& graph, const InputRows& rows, const ModelOptions& options);

void save_partition_checkpoint(Job& job, const KnownParts& known);
/// None if the checkpoint's was made by another method than the one `wanted`.
std::optional<KnownParts> load_partition_checkpoint(Job& job, std::optional<PartitionMethod> wanted);

/// `solve_eigenproblem`, which keeps its estimates as it goes and then its result. `owned` are the vertices
/// of this rank's rows, and `number` counts the job's solves from 1.
Eigenpairs solve_resumably(Job& job, Span<const VertexId> owned, const SparseMatrix& matrix,
                           const OperatorTerms& terms, const EigenOptions& options, int number = 1);

inline constexpr const char* kStepSolvePiece = "step-solve";

/// The same within a time step, which is saved as a whole, so only the estimates are kept.
Eigenpairs solve_step_resumably(Job& job, Span<const VertexId> owned, const SparseMatrix& matrix,
                                const OperatorTerms& terms, const EigenOptions& options);

/// For `calibrate`, which a job or a time step calls once.
DrawLog resumable_draws(Job& job, const Graph& graph);

/// Settings under which a series saves its finished steps: in their own `state` if they name one. Call it
/// once the input is loaded.
TimeSettings with_checkpoints(Job& job, TimeSettings time);

}  // namespace residua
