#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <vector>

#include "model/models.hpp"
#include "subgraphs/statistics/statistic.hpp"

namespace residua {

/// A statistic's scores on graphs drawn from a fitted model. The same on every rank.
struct Calibration {
  std::string settings;        ///< In words: the statistic and its options, the model and the kind of graph.
  std::vector<double> traits;  ///< The figures by which another graph is judged to be like this one.
  /// For each draw. Scores that grow with the weights are in units of the residual's typical size.
  std::vector<Scores> draws;
};

/// Fits the model that is being simulated to a draw, which has the vertices of the graph.
using Refit = std::function<Expectation(const Graph&)>;

/// Lets a simulation go on where an earlier one stopped.
struct DrawLog {
  std::vector<Scores> done;
  /// Called on all ranks with the draws so far. It may throw a SharedError.
  std::function<void(const std::vector<Scores>& draws)> after_draw;
};

/// Collective. Takes `samples` of `NullGraphs`, each spread over all ranks, refits the model to it and
/// measures it.
Calibration calibrate(const Graph& graph, const FittedModel& model, const Refit& refit,
                      const StatisticOptions& options, std::size_t samples,
                      const EigenSolver& solve = solve_on_hashed_layout, DrawLog log = {});

/// Collective. Why the calibration does not serve these settings and this graph; empty if it does.
std::string why_unsuitable(const Calibration& calibration, const Graph& graph, const FittedModel& model,
                           const StatisticOptions& options);

/// Collective. Fits a suitable calibration to a graph other than its own, for the cost of four samples. Where
/// scores lie depends on details of the degrees, and how they spread hardly does; so the draws move to the
/// mean of the new ones, and spread by that mean's error too.
Calibration recentre(Calibration calibration, const Graph& graph, const FittedModel& model,
                     const Refit& refit, const StatisticOptions& options,
                     const EigenSolver& solve = solve_on_hashed_layout);

struct Judgement {
  double value = 0;  ///< The statistic.
  /// Its p-value is the share of the graph and the draws that score at least as high, and its evidence one
  /// over that. It has the one set that the statistic names, if any.
  Detection detection;
};

/// Collective. Places a measurement of the graph among a suitable calibration's draws.
Judgement judge_measurement(const Graph& graph, const Expectation& expectation, Measurement measurement,
                            const Calibration& calibration, const StatisticOptions& options, double level);

}  // namespace residua
