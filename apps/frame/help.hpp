#pragma once

#include <string>
#include <vector>

#include "apps/frame/command.hpp"

namespace residua {

/// Such as "-o, --output FILE".
std::string usage_of(const Setting& setting);
std::string usage_of(const Command& command);

/// Its help, with its range and its default.
std::string meaning_of(const Setting& setting);

/// The titles of the command's groups in the order of their first use, without the unnamed one of its own.
Words groups_of(const Command& command);

struct SharedGroup {
  std::string title;
  const Command* command;  ///< The first that has it.
};
std::vector<SharedGroup> shared_groups(const std::vector<Command>& commands);

/// The commands whose names start with `prefix`, a line each.
std::string program_help(const std::vector<Command>& commands, const std::string& prefix = "");

std::string command_help(const Command& command);

/// The Markdown of docs/settings.md.
std::string settings_reference(const std::vector<Command>& commands);

}  // namespace residua
