#pragma once

#include "apps/frame/settings.hpp"
#include "core/communicator.hpp"
#include "core/error.hpp"

namespace residua {

/// Collective. Does what the arguments after the program's name ask. An error that all ranks share is printed
/// once. Any other aborts the job, since the other ranks may be waiting for this one.
ExitCode run_program(const Communicator& comm, const Words& arguments);

}  // namespace residua
