#pragma once

#include "model/models.hpp"
#include "pipeline/input.hpp"

namespace residua {

/// Part of the phase "prepare", before the graph is built. Refuses options that the rows' attributes cannot
/// meet, and declares each vertex in the roles that the model expects edges of. `both_roles` asks for both in
/// any directed graph.
void prepare_for_model(Job& job, InputRows& rows, const ModelOptions& options, bool both_roles = false);

/// Part of the phase "prepare".
FittedModel fit_model(Job& job, const Graph& graph, const InputRows& rows, const ModelOptions& options);

}  // namespace residua
