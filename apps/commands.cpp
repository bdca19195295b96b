#include "apps/frame/command.hpp"

namespace residua {

// Each is defined in the file of its name.
Command detect_command();
Command eigs_command();
Command generate_command();
Command import_command();
Command info_command();

std::vector<Command> all_commands() {
  std::vector<Command> commands;
  commands.push_back(detect_command());
  commands.push_back(eigs_command());
  commands.push_back(info_command());
  commands.push_back(import_command());
  commands.push_back(generate_command());
  return commands;
}

}  // namespace residua
