#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pipeline/time_settings.hpp"
#include "pipeline/time_state.hpp"

namespace residua {

/// The steps of a run, those of a saved state included. All but `last_solve` is the same on every rank.
struct TimeSeries {
  std::vector<TimeStep> steps;
  TimeGrid grid;
  TimeFormat format;
  Taps taps;
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  WarmStart last_solve;

  /// The start of a step, as the input spells times.
  [[nodiscard]] std::string time_of(std::uint32_t step) const { return format.spell(grid.start_of(step)); }
};

/// What a command does at each step.
struct StepAnalysis {
  std::vector<std::string> recipe;  ///< The command, and its own part of `TimeState::recipe`.
  std::uint32_t past_length = 0;

  /// Collective. Fills in what it finds in a window that has edges. `state.steps` holds the steps before.
  std::function<void(FilteredWindow window, TimeState& state, TimeStep& step)> run = {};
};

/// Collective. Takes the edges out of `rows`, and runs the analysis at each step that `settings.state` does
/// not hold yet. Rows that the saved run has seen may be given again, whole snapshots at a time. Later rows
/// in its last snapshot make that step run again. A snapshot's rows are freed when its step starts.
TimeSeries step_through_time(Job& job, InputRows& rows, const TimeSettings& settings,
                             const StepAnalysis& analysis);

}  // namespace residua
