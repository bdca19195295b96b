#include "apps/frame/program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <iostream>

#include "apps/frame/checkpoint_settings.hpp"
#include "apps/frame/config_file.hpp"
#include "apps/frame/flags.hpp"
#include "apps/frame/help.hpp"
#include "apps/frame/output.hpp"
#include "core/printable.hpp"
#include "pipeline/memory_guard.hpp"
#include "report/page.hpp"

namespace residua {
namespace {

struct CommonSettings {
  std::string result_path;
  std::string report_path;
  Format format = Format::text;
  std::uint64_t seed = 1;
  std::string config;
  bool quiet = false;
  std::shared_ptr<MemoryGuard> memory = std::make_shared<MemoryGuard>();
};

void add_common_settings(Settings& settings, CommonSettings& common) {
  if (settings.find("output") == nullptr) {
    settings.group("Result file", [&] {
      settings
          .add("output", common.result_path,
               "Also write the full result here: HDF5, unless the name ends in .json, .csv, .txt or .html")
          .short_flag('o')
          .written();
      settings.add("report", common.report_path, "Also write the result here as one self-contained HTML page")
          .written()
          .then([&common] { check_page_path(common.report_path); });
    });
  }
  settings.group("Every command", [&] {
    settings.add_choice("format", common.format,
                        {{"text", Format::text}, {"json", Format::json}, {"csv", Format::csv}},
                        "The form of standard output");
    settings.add("seed", common.seed, "The seed of all random choices");
    if (settings.find("config") == nullptr)
      settings.add("config", common.config, "A TOML file of settings, which flags override").shown_as("FILE");
    settings.add_custom(
        "memory-limit", "SIZE", {"auto"},
        "Refuse a graph that needs more than this on a node, such as 64G, or none; auto takes the "
        "limits of Slurm, the control group and the machine",
        [&common](const Setting& self) {
          const std::string& word = self.words[0];
          if (word == "none") common.memory.reset();
          if (word != "none" && word != "auto") *common.memory = MemoryGuard(read_bytes(word));
        });
    settings.add("quiet", common.quiet, "Print no notes or progress").short_flag('q');
  });
}

void complain(const std::string& message) { std::cerr << fmt::format("residua: {}\n", printable(message)); }

bool asks_for_help(const Words& arguments) {
  const auto end = std::find(arguments.begin(), arguments.end(), "--");
  return std::any_of(arguments.begin(), end,
                     [](const std::string& word) { return word == "--help" || word == "-h"; });
}

/// The command whose name the arguments start with, or null.
Command* find_command(std::vector<Command>& commands, const Words& arguments) {
  for (Command& command : commands) {
    const Words name = split(command.name, ' ');
    if (name.size() <= arguments.size() && std::equal(name.begin(), name.end(), arguments.begin()))
      return &command;
  }
  return nullptr;
}

/// What to print for arguments that name no command.
std::string about_program(const std::vector<Command>& commands, const Words& arguments) {
  require_input(!arguments.empty(),
                "give a command, as in: residua detect edges.csv; residua --help lists them all");
  if (arguments[0] == "--version") return "residua " RESIDUA_VERSION "\n";
  if (arguments[0] == "--settings") return settings_reference(commands);
  Words names;
  bool family = false;
  for (const Command& command : commands) {
    names.push_back(command.name);
    family = family || command.name.rfind(arguments[0] + " ", 0) == 0;
  }
  if (asks_for_help(family ? arguments : Words{arguments[0]}))
    return program_help(commands, family ? arguments[0] : "");
  const std::string unknown =
      family && arguments.size() > 1 ? arguments[0] + " " + arguments[1] : arguments[0];
  const std::string nearest = suggestion(unknown, names);
  throw SharedError(ExitCode::bad_input,
                    fmt::format("\"{}\" is not a command{}", unknown,
                                nearest.empty() ? "; residua --help lists them" : nearest));
}

void read_settings(const Words& arguments, std::vector<Command>& commands, Command& command) {
  const auto name_length = static_cast<std::ptrdiff_t>(split(command.name, ' ').size());
  read_flags(Words(arguments.begin() + name_length, arguments.end()), command.name, command.settings);
  const Setting& config = *command.settings.find("config");
  if (config.given && !config.words[0].empty()) read_config_file(config.words[0], commands, command);
  for (const Setting& setting : command.settings.all()) {
    if (setting.needed && (!setting.given || setting.words.empty())) {
      throw InputError(
          fmt::format("{} needs {}, as in: {}", command.name, setting.spelling(), command.example));
    }
    const Setting* companion = setting.companion.empty() ? nullptr : command.settings.find(setting.companion);
    if (companion != nullptr && !companion->given && setting.given &&
        setting.words != Words{setting.initial}) {
      throw InputError(fmt::format("{} does nothing without {}; give that too, or drop it",
                                   setting.spelling(), companion->spelling()));
    }
    try {
      if (setting.given && setting.afterwards) setting.afterwards();
    } catch (const InputError& error) {
      throw InputError(setting.spelling() + " " + error.what());
    }
  }
}

/// A launcher may put a terminal between a batch job and its log.
Progress::Style progress_style() {
  const char* environment = std::getenv("ENVIRONMENT");
  const bool batch = environment != nullptr && std::string_view(environment) == "BATCH";
  return isatty(STDERR_FILENO) != 0 && !batch ? Progress::Style::terminal : Progress::Style::log;
}

ExitCode run_command(Job& job, const Command& command, const CommonSettings& common) {
  job.seed = common.seed;
  job.memory = common.memory;
  if (job.comm.is_root() && !common.quiet) job.progress = Progress(std::cerr, progress_style());
  const std::string& path = common.result_path;
  job.wants_sketches = !path.empty() || !common.report_path.empty();
  check_written_paths(job, command);
  start_checkpoints(job, command);
  const Outcome outcome = command.run(job);
  if (!path.empty()) job.timed("write", [&] { write_result_file(job, command, outcome, path); });
  if (!common.report_path.empty())
    job.timed("write", [&] { write_report(job, command, outcome, common.report_path); });
  secure_outputs(job, command);
  print_result(job, command, outcome, common.format);
  if (job.comm.is_root() && !outcome.complaint.empty()) complain(outcome.complaint);
  return outcome.code;
}

ExitCode dispatch(Job& job, Words arguments) {
  if (!arguments.empty() && arguments[0] == "help") {
    arguments.erase(arguments.begin());
    arguments.emplace_back("--help");
  }
  CommonSettings common;
  std::vector<Command> commands = all_commands();
  for (Command& each : commands) add_common_settings(each.settings, common);
  Command* command = find_command(commands, arguments);
  if (command == nullptr || asks_for_help(arguments)) {
    const std::string text = command == nullptr ? about_program(commands, arguments) : command_help(*command);
    if (job.comm.is_root()) std::cout << text << std::flush;
    return ExitCode::done;
  }
  agree(job.comm, [&] { read_settings(arguments, commands, *command); });
  return run_command(job, *command, common);
}

}  // namespace

ExitCode run_program(const Communicator& comm, const Words& arguments) {
  Job job(comm);
  try {
    return dispatch(job, arguments);
  } catch (const SharedError& error) {
    job.progress.clear();
    if (comm.is_root()) complain(error.what());
    return error.code();
  } catch (...) {
    const SharedError error = describe(std::current_exception());
    job.progress.clear();
    complain(comm.size() > 1 ? fmt::format("rank {}: {}", comm.rank(), error.what()) : error.what());
    if (comm.size() > 1) MPI_Abort(comm.handle(), static_cast<int>(error.code()));
    return error.code();
  }
}

}  // namespace residua
