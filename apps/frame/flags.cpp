#include "apps/frame/flags.hpp"

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>

#include "core/error.hpp"

namespace residua {
namespace {

CLI::Option* add_option(CLI::App& parser, const Setting& setting) {
  std::string names = setting.spelling();
  if (setting.letter != 0) names += std::string(",-") + setting.letter;
  if (setting.arity == Setting::Arity::none) return parser.add_flag(names)->take_all();
  CLI::Option* option = parser.add_option(names)->type_name(setting.type)->take_all();
  if (setting.positional && setting.arity == Setting::Arity::many)
    option->expected(1, -1)->allow_extra_args();
  return option;
}

[[noreturn]] void refuse_unknown(const std::string& argument, const std::string& command_name,
                                 const Settings& settings) {
  Words flags;
  for (const Setting& setting : settings.all()) {
    if (!setting.positional) flags.push_back(setting.spelling());
  }
  const std::string nearest = suggestion(split(argument, '=')[0], flags);
  throw InputError(command_name + " does not take \"" + argument + "\"" +
                   (nearest.empty() ? "; see residua " + command_name + " --help" : nearest));
}

}  // namespace

void read_flags(const Words& arguments, const std::string& command_name, Settings& settings) {
  CLI::App parser;
  parser.set_help_flag();
  parser.allow_extras();
  std::vector<const CLI::Option*> options;
  for (const Setting& setting : settings.all()) options.push_back(add_option(parser, setting));
  try {
    parser.parse(Words(arguments.rbegin(), arguments.rend()));
  } catch (const CLI::ParseError& error) {
    throw InputError(std::string(error.what()) + "; see residua " + command_name + " --help");
  }
  for (const std::string& extra : parser.remaining()) {
    if (extra != "--") refuse_unknown(extra, command_name, settings);
  }
  for (std::size_t index = 0; index < options.size(); ++index) {
    Setting& setting = settings.all()[index];
    const Words& words = options[index]->results();
    if (words.empty()) continue;
    setting.assign(setting.arity == Setting::Arity::many ? words : Words{words.back()}, setting.spelling());
  }
}

}  // namespace residua
