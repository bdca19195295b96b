#include <fmt/format.h>

#include <algorithm>

#include "apps/frame/checkpoint_settings.hpp"
#include "apps/frame/generator_settings.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/model_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "report/results/roc_results.hpp"
#include "study/ranges.hpp"
#include "subgraphs/baselines/baselines.hpp"
#include "subgraphs/statistics/statistic.hpp"

namespace residua {
namespace {

void add_background(Settings& settings, RocSettings& study) {
  settings
      .add("graph", study.files.paths,
           "Files or folders with a graph to plant into; without any, one is drawn")
      .shown_as("PATH")
      .argument()
      .needed = false;
  add_read_settings(settings, study.files.read);
  const auto needs_no_graph = [&study] {
    if (!study.files.paths.empty()) throw InputError("describes a random background; drop it or the graph");
  };
  settings.guard(needs_no_graph, [&] {
    add_family_setting(settings, study.generator);
    add_generator_settings(settings, study.generator);
  });
  // A signal is planted in either background.
  for (const char* name : {"plant", "profile"}) settings.find(name)->afterwards = nullptr;
  settings.add("window", study.window,
               "With --time, the snapshots in a trial; 0 follows the filter, as in detect");
  settings.add_custom(
      "filter", "FILTER", {study.filter}, "Over a trial's snapshots, as in detect",
      [&study](const Setting& self) { study.filter = fmt::to_string(fmt::join(self.words, ",")); },
      Setting::Arity::many);
}

void add_observations(Settings& settings, RocSettings& study) {
  settings.add_list(
      "mechanism", study.observations,
      fmt::format("How the graph is seen: any of none, {}, or several with + between, to be fused",
                  fmt::join(mechanism_names(), ", ")));
  const auto needs = [&study](const std::string& part, const std::string& example) {
    return [&study, part, example] {
      const auto has_part = [&](const std::string& each) {
        return each != kNoMechanism && each.find(part) != std::string::npos;
      };
      if (std::none_of(study.observations.begin(), study.observations.end(), has_part))
        throw InputError("needs a --mechanism such as " + example);
    };
  };
  settings.add("error", study.corruption.error, "The edge error of each mechanism").afterwards =
      needs("", "deletion");
  settings
      .add("induced", study.corruption.induced,
           "A snowball sees all edges among the vertices that it reaches")
      .afterwards = needs("snowball", "snowball");
  settings.add_list("fusion", study.fusions, "How to fuse: any of sum, bayes").afterwards =
      needs("+", "deletion+degree");
  settings.add("shares", study.shares, "How much each observation counts in a sum; by default all alike")
      .afterwards = needs("+", "deletion+degree");
}

/// A list that may be "none".
void add_detectors(Settings& settings, std::string name, Words& chosen, const Words& names,
                   const std::string& help) {
  settings
      .add_list(std::move(name), chosen, fmt::format("{}: any of {}; or none", help, fmt::join(names, ", ")))
      .then([&chosen] {
        if (chosen == Words{"none"}) chosen.clear();
      });
}

void add_detection(Settings& settings, RocSettings& study) {
  settings.add_list("model", study.models,
                    fmt::format("What edges to expect: any of {}", fmt::join(model_names(), ", ")));
  settings
      .add("category", study.model.category, "The attribute for block and glm; a drawn sbm has \"category\"")
      .shown_as("COLUMN");
  settings.add_list("covariates", study.model.covariates, "The attributes for glm").shown_as("COLUMN,...");
  add_degree_offset_setting(settings, study.model);
  const Words statistics = all_statistic_names();
  add_detectors(settings, "statistic", study.statistics, statistics, "What to test");
  add_detectors(settings, "baselines", study.baselines, baseline_names(), "What to set beside that");
  DetectOptions& search = study.search;
  settings.add("level", search.level, "The p-value at which evidence raises an alarm");
  settings.add("top", study.top, "Evidence recovers a set only among this many best; 0 for all");
  settings.add("max-size", search.max_size, "The most members that a statistic's set may have");
  settings.add("k", search.eigenvectors, "Eigenvectors, for the statistics that take any number; 0 chooses");
  settings.add("tol", search.tolerance, "Their relative residual; 0 chooses");
  settings.add("null-samples", study.null_samples, "Further graphs without a signal, which standardise l1");
}

void add_trials(Settings& settings, RocSettings& study) {
  settings.add("trials", study.trials,
               "Graphs for each curve, half of them with the signal; 0 chooses 1000, or 40 with GRAPH");
  settings.add("smallest", study.smallest,
               "Search one background for the smallest set that is recovered, as GRAPH without --plant does");
  SizeSettings& sizes = study.sizes;
  const auto unless_planted = [&study] {
    if (!study.generator.plants.empty()) throw InputError("does not go with --plant, which has a density");
  };
  const auto for_search = [&study] {
    if (!searches_sizes(study)) throw InputError("needs --smallest, or a graph without --plant");
  };
  settings.add("density", sizes.density, "Of the sets that are planted without --plant").afterwards =
      unless_planted;
  settings.add("plantings", sizes.plantings, "Of each size in that search").afterwards = for_search;
  settings.add("recovery", sizes.recovery, "The share of them that must be recovered").afterwards =
      for_search;
  settings.add("largest", sizes.largest, "The largest size to try").afterwards = for_search;
  settings.add("ranks-per-trial", study.ranks_per_trial,
               "Ranks that share a trial's graph; 0 gives one for every 2^22 rows");
}

}  // namespace

Command study_roc_command() {
  Command command{"study roc",
                  "Measure by simulation what the detectors find, and the smallest group they would see",
                  "residua study roc --plant 10:0.85 --statistic evidence,chi-squared --report roc.html"};
  Settings& settings = command.settings;
  auto& study = settings.make<RocSettings>();
  add_background(settings, study);
  const SnapshotSettings& snapshots = add_snapshot_settings(settings, study.files.read);
  add_observations(settings, study);
  add_detection(settings, study);
  add_trials(settings, study);
  auto& title = settings.make<std::string>();
  settings.add("title", title, "For the charts of a report");
  settings.limit(ranges_of(study));
  add_checkpoint_settings(command);
  command.run = [&study, &snapshots, &title](Job& job) {
    study.snapshots = snapshots;
    return Outcome{describe_roc(run_roc(job, study), title)};
  };
  return command;
}

}  // namespace residua
