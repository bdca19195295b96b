#include "apps/frame/information.hpp"

#include <algorithm>

#include "apps/frame/completion.hpp"
#include "apps/frame/help.hpp"
#include "apps/frame/manual_page.hpp"

namespace residua {
namespace {

bool asks_for_help(const Words& arguments) {
  const auto end = std::find(arguments.begin(), arguments.end(), "--");
  return std::any_of(arguments.begin(), end,
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

}  // namespace

std::optional<std::string> information(const std::vector<Command>& commands, Words arguments) {
  if (arguments.empty()) return std::nullopt;
  if (arguments[0] == "--version") return "residua " RESIDUA_VERSION "\n";
  if (arguments[0] == "--settings") return settings_reference(commands);
  if (arguments[0] == "--man") return manual_page(commands, RESIDUA_VERSION);
  if (arguments[0] == "--complete") return completions(commands, {arguments.begin() + 1, arguments.end()});
  if (arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  if (!asks_for_help(arguments)) return std::nullopt;
  if (asks_for_help({arguments[0]})) return program_help(commands);
  if (const auto named = find_command(commands, arguments)) return command_help(commands[*named]);
  if (names_family(commands, arguments[0])) return program_help(commands, arguments[0]);
  return std::nullopt;
}

}  // namespace residua
