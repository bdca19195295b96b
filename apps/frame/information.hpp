#pragma once

#include <optional>
#include <string>
#include <vector>

#include "apps/frame/command.hpp"

namespace residua {

/// What to print if the arguments ask about the program rather than for a job: help, the version, the
/// reference, the manual page or completions. It needs no MPI.
std::optional<std::string> information(const std::vector<Command>& commands, Words arguments);

}  // namespace residua
