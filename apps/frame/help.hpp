#pragma once

#include <string>
#include <vector>

#include "apps/frame/command.hpp"

namespace residua {

/// The commands whose names start with `prefix`, a line each.
std::string program_help(const std::vector<Command>& commands, const std::string& prefix = "");

std::string command_help(const Command& command);

/// The Markdown of docs/settings.md.
std::string settings_reference(const std::vector<Command>& commands);

}  // namespace residua
