#include "apps/frame/completion.hpp"

#include <algorithm>
#include <set>

namespace residua {
namespace {

/// The words that can come next in a command's name.
Words names_after(const std::vector<Command>& commands, const Words& before) {
  Words names = before.empty() ? Words{"--help", "--version"} : Words();
  for (const Command& command : commands) {
    const Words name = split(command.name, ' ');
    if (before.size() < name.size() && std::equal(before.begin(), before.end(), name.begin()))
      names.push_back(name[before.size()]);
  }
  return names;
}

bool is_flag_of(const Setting& setting, const std::string& word) {
  return word == setting.spelling() || word == std::string{'-', setting.letter};
}

Words words_after(const Command& command, const std::string& previous, bool wants_flag) {
  Words flags = {"--help"};
  Words arguments;
  for (const Setting& setting : command.settings.all()) {
    if (setting.positional) {
      arguments.insert(arguments.end(), setting.choices.begin(), setting.choices.end());
    } else if (setting.arity != Setting::Arity::none && is_flag_of(setting, previous)) {
      return setting.choices;
    } else {
      flags.push_back(setting.spelling());
    }
  }
  return wants_flag ? flags : arguments;
}

}  // namespace

std::string completions(const std::vector<Command>& commands, Words typed) {
  if (typed.empty()) typed.emplace_back();
  const std::string begun = typed.back();
  typed.pop_back();
  const auto named = find_command(commands, typed);
  const Words words = named ? words_after(commands[*named], typed.back(), begun.rfind('-', 0) == 0)
                            : names_after(commands, typed);
  std::string lines;
  for (const std::string& word : std::set(words.begin(), words.end())) {
    if (word.rfind(begun, 0) == 0) lines += word + "\n";
  }
  return lines;
}

}  // namespace residua
