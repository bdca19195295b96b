#include "apps/frame/help.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

namespace residua {
namespace {

constexpr std::string_view kReferenceIntroduction = R"(# Settings

This page is the output of `residua --settings`.

Every setting is a flag, and a key of the same name in the TOML file that `--config` names. Flags override the
file. A key outside any table must belong to the command that runs. Keys under a table such as `[detect]` are for
that command alone, so one file can serve several. An unknown key is an error.

```toml
seed = 7

[generate]
scale = 16
plant = ["12:0.85", "10x10:1"]

[detect]
top = 10
```
)";

std::string help_lines(const Command& command, const std::string& group) {
  std::ostringstream lines;
  for (const Setting& setting : command.settings.all()) {
    if (setting.group == group)
      write_wrapped(lines, fmt::format("  {:<23} ", usage_of(setting)), split(meaning_of(setting), ' '));
  }
  return lines.str();
}

std::string reference_table(const Command& command, const std::string& group) {
  std::string rows;
  for (const Setting& setting : command.settings.all()) {
    if (setting.group != group) continue;
    const std::string initial = setting.needed            ? "required"
                                : setting.initial.empty() ? ""
                                                          : "`" + setting.initial + "`";
    rows += fmt::format("| `{}` | {} | {} | {} |\n", usage_of(setting), initial, setting.range, setting.help);
  }
  return rows.empty() ? "" : "\n| Setting | Default | Range | Meaning |\n|---|---|---|---|\n" + rows;
}

std::string link_to(const std::string& title) {
  std::string anchor = title;
  for (char& letter : anchor) letter = letter == ' ' ? '-' : static_cast<char>(std::tolower(letter));
  return fmt::format("[{}](#{})", title, anchor);
}

}  // namespace

std::string usage_of(const Setting& setting) {
  if (setting.positional) return setting.spelling() + (setting.arity == Setting::Arity::many ? "..." : "");
  return (setting.letter != 0 ? fmt::format("-{}, ", setting.letter) : "") + setting.spelling() +
         (setting.type.empty() ? "" : " " + setting.type);
}

std::string usage_of(const Command& command) {
  std::string usage = "residua " + command.name;
  for (const Setting& setting : command.settings.all()) {
    if (setting.positional) usage += " " + usage_of(setting);
  }
  for (const Setting& setting : command.settings.all()) {
    if (setting.needed && !setting.positional)
      usage +=
          fmt::format(" {} {}", setting.letter != 0 ? fmt::format("-{}", setting.letter) : setting.spelling(),
                      setting.type);
  }
  return usage + " [SETTINGS]";
}

Words groups_of(const Command& command) {
  Words groups;
  for (const Setting& setting : command.settings.all()) {
    if (!setting.group.empty() && std::find(groups.begin(), groups.end(), setting.group) == groups.end()) {
      groups.push_back(setting.group);
    }
  }
  return groups;
}

std::string meaning_of(const Setting& setting) {
  Words facts;
  if (!setting.range.empty()) facts.push_back(setting.range);
  if (!setting.initial.empty()) facts.push_back("default " + setting.initial);
  return setting.help + (facts.empty() ? "" : fmt::format(" ({})", fmt::join(facts, "; ")));
}

std::vector<SharedGroup> shared_groups(const std::vector<Command>& commands) {
  std::vector<SharedGroup> shared;
  for (const Command& command : commands) {
    for (const std::string& title : groups_of(command)) {
      const auto same = [&](const SharedGroup& group) { return group.title == title; };
      if (std::none_of(shared.begin(), shared.end(), same)) shared.push_back({title, &command});
    }
  }
  return shared;
}

std::string program_help(const std::vector<Command>& commands, const std::string& prefix) {
  std::size_t width = 0;
  for (const Command& command : commands) width = std::max(width, command.name.size());
  std::string help =
      "residua finds what does not belong in a graph.\n\nUsage: residua COMMAND [SETTINGS]\n\nCommands:\n";
  for (const Command& command : commands) {
    if (command.name.rfind(prefix, 0) == 0)
      help += fmt::format("  {:<{}}  {}\n", command.name, width, command.summary);
  }
  return help +
         "\nresidua COMMAND --help gives a command's settings and an example, residua --settings all "
         "settings,\n"
         "and residua --version the version. Every command also runs under mpirun or srun.\n";
}

std::string command_help(const Command& command) {
  std::string help = fmt::format("{}.\n\nUsage:   {}\nExample: {}\n\n{}", command.summary, usage_of(command),
                                 command.example, help_lines(command, ""));
  for (const std::string& group : groups_of(command))
    help += fmt::format("\n{}:\n{}", group, help_lines(command, group));
  return help;
}

std::string settings_reference(const std::vector<Command>& commands) {
  std::string page(kReferenceIntroduction);
  for (const Command& command : commands) {
    Words links;
    for (const std::string& group : groups_of(command)) links.push_back(link_to(group));
    page += fmt::format("\n## {}\n\n{}.\n\n    {}\n{}\nAlso: {}.\n", command.name, command.summary,
                        command.example, reference_table(command, ""), fmt::join(links, ", "));
  }
  for (const auto& [group, command] : shared_groups(commands))
    page += fmt::format("\n## {}\n{}", group, reference_table(*command, group));
  return page;
}

}  // namespace residua
