#include "study/roc_plan.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "core/error.hpp"
#include "subgraphs/baselines/baselines.hpp"
#include "subgraphs/statistics/statistic.hpp"

namespace residua {
namespace {

constexpr std::uint32_t kTrials = 1000;
constexpr std::uint32_t kTrialsInFiles = 40;
constexpr std::uint64_t kSignalSize = 12;
/// Every rank keeps a few numbers for each detector on each graph.
constexpr double kMostMeasurements = 1e7;

using Names = std::vector<std::string>;

void check_names(const std::string& flag, const Names& given, const Names& known) {
  for (const std::string& name : given) {
    require_input(std::count(known.begin(), known.end(), name) > 0,
                  fmt::format("{}: \"{}\" is not one of {}", flag, name, fmt::join(known, ", ")));
  }
}

/// The views of one observation, each with the name of its fusion.
std::vector<std::pair<std::string, View>> views_of(const std::string& observation,
                                                   const RocSettings& settings) {
  if (observation == kNoMechanism) return {{}};
  View view;
  std::istringstream parts(observation + "+");
  for (std::string part; std::getline(parts, part, '+');) view.mechanisms.push_back(mechanism_named(part));
  if (view.mechanisms.size() == 1) return {{"", view}};
  view.fusion.shares = settings.shares;
  view.fusion.mechanisms.assign(view.mechanisms.begin(), view.mechanisms.end());
  view.fusion.errors = {settings.corruption.error};
  check_fusion(view.fusion, view.mechanisms.size());
  std::vector<std::pair<std::string, View>> views;
  Names known;
  for (const auto& [name, method] : fusion_choices()) {
    known.push_back(name);
    view.fusion.method = method;
    if (std::count(settings.fusions.begin(), settings.fusions.end(), name) > 0)
      views.emplace_back(name, view);
  }
  check_names("--fusion", settings.fusions, known);
  return views;
}

std::vector<ModelOptions> models_of(const RocSettings& settings) {
  check_names("--model", settings.models, model_names());
  std::vector<ModelOptions> models;
  for (const std::string& name : settings.models) {
    ModelOptions& model = models.emplace_back(settings.model);
    model.name = name;
    if (settings.models.size() > 1 && name != "auto" && name != "glm") {
      model.covariates.clear();
      model.degree_offset = DegreeOffset::automatic;
      if (name != "block") model.category.clear();
    }
    static_cast<void>(matches_degrees(model));
  }
  return models;
}

void add_arms(const RocSettings& settings, ArmName name, RocPlan& plan) {
  const std::size_t view = plan.views.size() - 1;
  for (const ModelOptions& model : models_of(settings)) {
    for (const std::string& statistic : settings.statistics) {
      StatisticSettings chosen;
      chosen.name = statistic;
      plan.arms.push_back(
          {view, model_for(model, chosen), {name.observation, name.fusion, model.name, statistic}});
    }
  }
  name.baseline = true;
  for (const std::string& baseline : settings.baselines) {
    name.detector = baseline;
    plan.arms.push_back({view, {}, name});
  }
}

}  // namespace

RocPlan plan_study(const RocSettings& settings) {
  const bool from_files = !settings.files.paths.empty();
  RocPlan plan;
  plan.signals = settings.generator.plants;
  require_input(!settings.smallest || plan.signals.empty(),
                "--smallest chooses the sizes itself; give --density in place of --plant");
  plan.smallest = searches_sizes(settings);
  if (plan.signals.empty()) plan.signals = {{kSignalSize, settings.sizes.density}};
  plan.trials = settings.trials > 0 ? settings.trials : from_files ? kTrialsInFiles : kTrials;
  require_input(plan.trials >= 4, "--trials must be at least 4, for two with a signal and two without");
  require_input(!plan.smallest || settings.trials == 0,
                "a search for the smallest set takes --plantings, not --trials; for curves, give --plant");

  const Names statistics = all_statistic_names();
  check_names("--statistic", settings.statistics, statistics);
  check_names("--baselines", settings.baselines, baseline_names());
  for (const std::string& observation : settings.observations) {
    for (auto& [fusion, view] : views_of(observation, settings)) {
      plan.views.push_back(std::move(view));
      add_arms(settings, {observation, fusion, "", ""}, plan);
    }
  }
  require_input(!plan.arms.empty(), "there is nothing to try; name a --statistic or a baseline");
  require_input(
      static_cast<double>(plan.arms.size() * plan.signals.size()) * plan.trials <= kMostMeasurements,
      fmt::format("the study would take more than {:.0f} measurements; split it, or lower --trials",
                  kMostMeasurements));
  return plan;
}

}  // namespace residua
