#include "apps/frame/checkpoint_settings.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "graph/fingerprint.hpp"
#include "graph/time_grid.hpp"
#include "io/output_file.hpp"
#include "pipeline/checkpoints/checkpoint.hpp"

namespace residua {
namespace {

constexpr std::string_view kGroup = "Checkpoints";

// The input's fingerprint stands for the first two, and no saved work depends on the rest.
constexpr std::array<std::string_view, 10> kFreeToChange = {
    "graph",  "attributes",        "config",       "format",      "quiet", "partition",
    "layout", "expected-products", "max-products", "memory-limit"};
// These choose which of a study's trials are run and how they are shown, but change none.
constexpr std::array<std::string_view, 7> kFreeInStudies = {
    "trials", "seeds", "plantings", "recovery", "largest", "ranks-per-trial", "title"};

void add_duration(Settings& settings, std::string name, double& seconds, Words initial, std::string help) {
  const auto store = [&seconds](const Setting& self) {
    const TimeSpan span = TimeSpan::parse(self.words[0]);
    if (span.unit == TimeSpan::Unit::months)
      throw InputError("takes seconds, or a number before s, min, h or d");
    seconds = span.length;
  };
  settings.add_custom(std::move(name), "SPAN", std::move(initial), std::move(help), store);
}

bool shapes_result(const Setting& setting) {
  const bool unset =
      setting.words.empty() || (setting.arity == Setting::Arity::none && setting.words[0] == "false");
  return !unset && !setting.is_written && setting.group != kGroup &&
         std::count(kFreeToChange.begin(), kFreeToChange.end(), setting.name) == 0 &&
         std::count(kFreeInStudies.begin(), kFreeInStudies.end(), setting.name) == 0;
}

/// A setting's value, such that two ways to give the same one agree. A file that is only read is its content.
std::string value_of(const Setting& setting) {
  const std::string& first = setting.words[0];
  if (setting.type == "X") return fmt::to_string(setting.real(first));
  if (setting.type == "FILE" && setting.name != "state" && std::filesystem::is_regular_file(first)) {
    std::ostringstream content;
    content << std::ifstream(first, std::ios::binary).rdbuf();
    return fmt::format("<content {:016x}>", fingerprint_of(content.str()));
  }
  return fmt::to_string(fmt::join(setting.words, ","));
}

Words recipe_of(const Command& command) {
  Words recipe = {fmt::format("residua {} {}", RESIDUA_VERSION, command.name)};
  for (const Setting& setting : command.settings.all()) {
    // In a study, --top is how many sets a trial may return. In detect it only cuts the list that is shown.
    if (!shapes_result(setting) || (setting.name == "top" && command.name == "detect")) continue;
    recipe.push_back(setting.spelling() +
                     (setting.arity == Setting::Arity::none ? "" : " " + value_of(setting)));
  }
  return recipe;
}

/// A run that was killed may have left half of an output under a hidden name.
void clear_away_outputs(const Command& command) {
  for (const Setting& setting : command.settings.all()) {
    if ((!setting.is_written && setting.name != "state") || setting.words.empty()) continue;
    const std::filesystem::path path = setting.words[0];
    if (path.has_filename()) remove_abandoned_parts(path.parent_path(), path.filename().string());
  }
}

}  // namespace

void add_checkpoint_settings(Command& command) {
  Settings& settings = command.settings;
  command.checkpoint = std::make_shared<CheckpointSettings>();
  CheckpointSettings& checkpoint = *command.checkpoint;
  settings.group(std::string(kGroup), [&] {
    settings
        .add("checkpoint", checkpoint.folder,
             "Keep the work in this folder, and resume what is there. SIGUSR1 and SIGTERM then save and stop")
        .shown_as("DIR");
    add_duration(settings, "checkpoint-every", checkpoint.interval_seconds,
                 {fmt::format("{}min", checkpoint.interval_seconds / 60)},
                 "How often to save: seconds, or a number before s, min, h or d");
    add_duration(settings, "time-limit", checkpoint.limit_seconds, {},
                 "Save and stop before the run has lasted this long, or before its Slurm job ends");
  });
  for (const char* name : {"checkpoint-every", "time-limit"}) {
    settings.find(name)->afterwards = [&checkpoint] {
      if (checkpoint.folder.empty()) throw InputError("needs --checkpoint, to name the folder");
    };
  }
}

void start_checkpoints(Job& job, const Command& command) {
  if (!command.checkpoint || command.checkpoint->folder.empty()) return;
  Words recipe = agree(job.comm, [&] { return recipe_of(command); });
  job.checkpoints = std::make_shared<Checkpoints>(job, *command.checkpoint, std::move(recipe));
  agree(job.comm, [&] {
    if (job.comm.is_root()) clear_away_outputs(command);
  });
}

void secure_outputs(const Job& job, const Command& command) {
  if (!job.checkpoints) return;
  agree(job.comm, [&] {
    for (const Setting& setting : command.settings.all()) {
      if (setting.is_written && !setting.words.empty() && std::filesystem::is_regular_file(setting.words[0]))
        flush_to_disk(setting.words[0], setting.words[0]);
    }
  });
}

}  // namespace residua
