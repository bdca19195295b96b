#include "apps/frame/config_file.hpp"

#include <fmt/core.h>

#define TOML_HEADER_ONLY 1
#define TOML_ENABLE_FORMATTERS 0
#include <toml++/toml.h>

#include <algorithm>
#include <sstream>

namespace residua {
namespace {

/// A value as it would be typed after a flag.
std::string word_of(const toml::node& node, const std::string& place) {
  if (const auto* text = node.as_string()) return text->get();
  if (const auto* integer = node.as_integer()) return fmt::format("{}", integer->get());
  if (const auto* real = node.as_floating_point()) return fmt::format("{}", real->get());
  if (const auto* truth = node.as_boolean()) return truth->get() ? "true" : "false";
  std::ostringstream when;
  if (const auto* date = node.as_date()) when << date->get();
  if (const auto* moment = node.as_date_time()) when << moment->get();
  if (when.str().empty()) throw InputError(place + ": takes a string, a number, a date, true or false");
  return when.str();
}

Words words_of(const toml::node& node, const std::string& place) {
  if (!node.is_array()) return {word_of(node, place)};
  Words words;
  for (const toml::node& item : *node.as_array()) words.push_back(word_of(item, place));
  return words;
}

class ConfigReader {
 public:
  ConfigReader(const std::string& path, std::vector<Command>& commands, Command& chosen)
      : path_(path), commands_(commands), chosen_(chosen) {}

  /// `name` is the table's, with spaces for dots. Inner tables go first, since the first value given stays.
  void read(const toml::table& table, const std::string& name) {
    for (const auto& [key, node] : table) {
      if (!node.is_table()) continue;
      const std::string inner = (name.empty() ? "" : name + " ") + std::string(key.str());
      check_table(inner, place_of(node));
      read(*node.as_table(), inner);
    }
    if (name.empty()) read_table_of_job(table);
    for (const auto& [key, node] : table) {
      if (!node.is_table()) read_value(name, std::string(key.str()), node);
    }
  }

 private:
  /// A command that is run --for another reads that one's table too, but for where and how its result goes.
  void read_table_of_job(const toml::table& root) {
    const Setting* job = chosen_.settings.find("for");
    if (job == nullptr) return;
    const toml::table* table =
        root[job->given ? job->words[0] : root["for"].value_or(job->words[0])].as_table();
    if (table == nullptr) return;
    for (const auto& [key, node] : *table) {
      Setting* setting = chosen_.settings.find(name_of(std::string(key.str())));
      if (setting == nullptr || setting->given || setting->is_written || setting->name == "format") continue;
      const std::string place = fmt::format("{}: {}", place_of(node), key.str());
      setting->assign(words_of(node, place), place);
    }
  }

  static std::string name_of(std::string key) {
    std::replace(key.begin(), key.end(), '_', '-');
    return key;
  }

  static bool covers(const std::string& table, const Command& command) {
    return (command.name + " ").rfind(table + " ", 0) == 0;
  }

  [[nodiscard]] std::string place_of(const toml::node& node) const {
    return fmt::format("{}:{}", path_, node.source().begin.line);
  }

  void check_table(const std::string& table, const std::string& place) const {
    Words names;
    for (const Command& command : commands_) {
      if (covers(table, command)) return;
      names.push_back(command.name);
    }
    throw InputError(
        fmt::format("{}: the table \"{}\" names no command{}", place, table, suggestion(table, names)));
  }

  void read_value(const std::string& table, const std::string& key, const toml::node& node) {
    const std::string name = name_of(key);
    const std::string place = fmt::format("{}: {}", place_of(node), key);
    if (name == "config") throw InputError(place + ": one configuration file cannot name another");
    Words names;
    for (Command& command : commands_) {
      if (table.empty() ? &command != &chosen_ : !covers(table, command)) continue;
      for (const Setting& setting : command.settings.all()) names.push_back(setting.name);
      Setting* setting = command.settings.find(name);
      if (&command == &chosen_ && setting != nullptr && !setting->given)
        setting->assign(words_of(node, place), place);
    }
    if (std::find(names.begin(), names.end(), name) != names.end()) return;
    throw InputError(fmt::format("{}: {} has no setting \"{}\"{}", place_of(node),
                                 table.empty() ? chosen_.name : table, key, suggestion(name, names)));
  }

  const std::string& path_;
  std::vector<Command>& commands_;
  Command& chosen_;
};

}  // namespace

void read_config_file(const std::string& path, std::vector<Command>& commands, Command& chosen) {
  try {
    ConfigReader(path, commands, chosen).read(toml::parse_file(path), "");
  } catch (const toml::parse_error& error) {
    const auto line = error.source().begin.line;
    throw InputError(fmt::format("{}{}: {}; --config takes a TOML file", path,
                                 line > 0 ? fmt::format(":{}", line) : "", error.description()));
  }
}

}  // namespace residua
