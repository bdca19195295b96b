#include "apps/frame/program.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cstdlib>
#include <iostream>

#include "apps/frame/checkpoint_settings.hpp"
#include "apps/frame/config_file.hpp"
#include "apps/frame/flags.hpp"
#include "apps/frame/information.hpp"
#include "apps/frame/output.hpp"
#include "core/printable.hpp"

namespace residua {
namespace {

void complain(const std::string& message) { std::cerr << fmt::format("residua: {}\n", printable(message)); }

[[noreturn]] void refuse_command(const std::vector<Command>& commands, Words arguments) {
  require_input(!arguments.empty(),
                "give a command, as in: residua detect edges.csv; residua --help lists them all");
  if (arguments[0] == "help") arguments.erase(arguments.begin());
  Words names;
  for (const Command& command : commands) names.push_back(command.name);
  const bool two_words = names_family(commands, arguments[0]) && arguments.size() > 1;
  const std::string unknown = two_words ? arguments[0] + " " + arguments[1] : arguments[0];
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

}  // namespace

Program::Program(Words arguments) : arguments_(std::move(arguments)), commands_(all_commands()) {
  for (Command& command : commands_) add_common_settings(command.settings, common_);
  information_ = information(commands_, arguments_);
}

ExitCode Program::inform() const {
  if (std::cout << *information_ << std::flush) return ExitCode::done;
  complain("cannot write to standard output");
  return ExitCode::failed;
}

ExitCode Program::run(const Communicator& comm) {
  if (information_) return comm.is_root() ? inform() : ExitCode::done;
  Job& job = job_.emplace(comm);
  try {
    const auto named = find_command(commands_, arguments_);
    if (!named) refuse_command(commands_, arguments_);
    agree(comm, [&] { read_settings(arguments_, commands_, commands_[*named]); });
    return run_command(job, commands_[*named], common_);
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
