#pragma once

#include <string>
#include <vector>

#include "apps/frame/command.hpp"

namespace residua {

/// What the last of the words typed after "residua" could become, a line each. With none, the scripts in
/// apps/completion offer file names.
std::string completions(const std::vector<Command>& commands, Words typed);

}  // namespace residua
