#pragma once

#include "apps/frame/command.hpp"

namespace residua {

/// --checkpoint and its companions, for a command whose job uses `Job::checkpoints`.
void add_checkpoint_settings(Command& command);

/// Collective. Gives the job its checkpoints, if the command has --checkpoint and that is set. Their recipe
/// is every setting but those that only say where the input is or where the results go.
void start_checkpoints(Job& job, const Command& command);

/// Collective. Has a checkpointed job's outputs reach the disk, so that its checkpoints may be removed.
void secure_outputs(const Job& job, const Command& command);

}  // namespace residua
