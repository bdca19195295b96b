#include "apps/frame/command.hpp"

#include <algorithm>

namespace residua {

std::optional<std::size_t> find_command(const std::vector<Command>& commands, const Words& arguments) {
  for (std::size_t index = 0; index < commands.size(); ++index) {
    const Words name = split(commands[index].name, ' ');
    if (name.size() <= arguments.size() && std::equal(name.begin(), name.end(), arguments.begin()))
      return index;
  }
  return std::nullopt;
}

bool names_family(const std::vector<Command>& commands, const std::string& word) {
  return std::any_of(commands.begin(), commands.end(),
                     [&](const Command& command) { return command.name.rfind(word + " ", 0) == 0; });
}

}  // namespace residua
