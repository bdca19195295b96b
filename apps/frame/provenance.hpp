#pragma once

#include "apps/frame/command.hpp"

namespace residua {

/// The key "run" of every result: how to repeat the run, and what each phase cost.
Record describe_run(const Job& job, const Command& command, const Costs& costs);

}  // namespace residua
