#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include "pipeline/fitting.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

/// Stands for `detect_subgraphs` beside the `statistic_names()`.
inline constexpr const char* kDefaultStatistic = "evidence";

/// The default, and then those.
std::vector<std::string> all_statistic_names();

struct StatisticSettings {
  std::string name = kDefaultStatistic;
  std::size_t null_samples = 0;  ///< 0 chooses 99, or as many more as the level needs.
  std::string calibration;       ///< A file to use in place of a simulation.
  std::string save_calibration;
};

/// What a user is told of the statistic.
struct StatisticSummary {
  std::string name = kDefaultStatistic;
  double value = 0;
  std::size_t null_samples = 0;  ///< 0 if the p-value does not come from a simulation.
};

struct StatisticOutcome {
  Detection detection;
  StatisticSummary summary;
};

/// The model as this statistic fits it. Evidence would take any busy vertices for a set under a GLM that
/// misses their degrees, so it asks for offsets where they are needed.
ModelOptions model_for(ModelOptions model, const StatisticSettings& settings);

/// Refuses a calibration that is of no use or is no calibration, before the work starts.
void check_statistic_settings(Job& job, const StatisticSettings& settings, double level);

/// Part of the phase "solve". Runs the chosen statistic on a graph with edges, against the model that
/// `options` gave for it. `solve` sees only this graph, never a simulated one.
StatisticOutcome run_statistic(Job& job, const Graph& graph, const InputRows& rows,
                               const ModelOptions& options, const FittedModel& model,
                               const StatisticSettings& settings, const DetectOptions& search,
                               const EigenSolver& solve);

}  // namespace residua
