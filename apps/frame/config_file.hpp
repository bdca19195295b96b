#pragma once

#include <string>
#include <vector>

#include "apps/frame/command.hpp"

namespace residua {

/// Stores what a TOML file gives for the settings of `chosen` that no flag has set. A key outside any table
/// is for whichever command runs; one under [name] is for that command alone, and comes first. Throws an
/// InputError for a key that its command does not have.
void read_config_file(const std::string& path, std::vector<Command>& commands, Command& chosen);

}  // namespace residua
