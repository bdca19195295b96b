#pragma once

#include <functional>
#include <string>
#include <vector>

#include "pipeline/time/time_settings.hpp"
#include "pipeline/time/time_state.hpp"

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
};

/// Collective. Fills in what it finds in a window that has edges. `state.steps` holds the steps before.
using StepAnalysis = std::function<void(FilteredWindow window, TimeState& state, TimeStep& step)>;

/// Collective. The state that `settings` names if it exists, or else a new one. `recipe` is the command and
/// its own settings. The saved vertices' names join those of `rows`.
TimeState open_state(Job& job, InputRows& rows, const TimeSettings& settings, Recipe recipe,
                     std::uint32_t past_length);

/// Collective. Takes the edges out of `rows`, and runs the analysis at each step that `state` does not hold
/// yet. Rows that it has seen may be given again, whole snapshots at a time. Later rows in its last snapshot
/// make that step run again. Rows wait in the spool until their step starts.
TimeSeries step_through_time(Job& job, InputRows& rows, const TimeSettings& settings, TimeState state,
                             const StepAnalysis& analysis);

}  // namespace residua
