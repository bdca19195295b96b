#include "pipeline/time/time_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <utility>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "graph/edge_rows.hpp"
#include "graph/edges.hpp"
#include "io/output_file.hpp"

namespace residua {
namespace {

/// Refuses rows from the saved run's time that are not the ones it saw.
void require_same_rows(RowDigest given, std::uint32_t index, const TimeState& state, const InputRows& rows) {
  if (given.rows == 0 || given == state.steps[index].rows) return;
  const TimeFormat& format = rows.data.time_format;
  throw SharedError(
      ExitCode::bad_input,
      fmt::format("{}: the {} rows of the step at {} are not the {} that the saved run saw there; give only "
                  "rows after {}, or run them all with a new --state file",
                  rows.origin, given.rows, format.spell(state.grid->start_of(index)),
                  state.steps[index].rows.rows, format.spell(state.latest)));
}

/// Takes the last finished step back, and adds the rows that it had to the new ones of its snapshot.
void reopen_last_step(TimeState& state, SnapshotRows& taken) {
  const std::size_t index = state.steps.size() - 1;
  taken.digest += state.steps.back().rows;
  state.steps.pop_back();
  if (state.window.held().empty() || state.window.held().back().index != index) return;
  append_rows(taken.rows, rows_of(state.window.held().back().graph));
}

/// Collective. The next snapshot's rows, without those that the state has seen.
SnapshotRows take_rows(Job& job, InputRows& rows, const TimeState& state, std::size_t index) {
  return job.timed("load", [&] {
    return take_snapshot(job.comm, rows.data.spool, *state.grid, narrow<std::uint32_t>(index), state.latest);
  });
}

/// Collective. Checks the rows of the steps that a saved run finished. If the last has new ones, it is
/// reopened and its rows are returned.
std::optional<SnapshotRows> pass_saved_steps(Job& job, InputRows& rows, bool rows_checked, TimeState& state) {
  for (std::uint32_t index = 0; index < state.steps.size(); ++index) {
    SnapshotRows taken = take_rows(job, rows, state, index);
    const bool is_last = index + 1 == state.steps.size();
    if (!is_last) taken.skipped += taken.digest;
    if (!rows_checked) require_same_rows(taken.skipped, index, state, rows);
    if (!is_last || taken.digest.rows == 0) continue;
    reopen_last_step(state, taken);
    return taken;
  }
  return std::nullopt;
}

/// Collective. Runs the step after the last finished one, on the rows given or else on the spool's next.
void run_step(Job& job, InputRows& rows, std::optional<SnapshotRows> given, const StepAnalysis& analysis,
              TimeState& state) {
  const Stopwatch watch;
  const std::uint64_t products_before = job.products;
  const auto index = static_cast<std::uint32_t>(state.steps.size());
  state.window.advance_to(index);
  SnapshotRows taken = given ? std::move(*given) : take_rows(job, rows, state, index);
  TimeStep step;
  step.rows = taken.digest;
  if (step.rows.rows > 0) {
    job.timed("prepare",
              [&] { state.window.set_newest(build_graph(job.comm, std::move(taken.rows), rows.kind)); });
    state.latest = taken.latest;
  }
  if (!state.window.spanned().empty()) {
    FilteredWindow window = job.timed("prepare", [&] { return filter_window(state.window); });
    step.vertices = window.sum.counts.vertices;
    step.edges = window.sum.counts.edges;
    analysis(std::move(window), state, step);
    step.seconds = job.comm.max(watch.seconds());
  }
  step.products = job.products - products_before;
  state.steps.push_back(std::move(step));
}

/// Collective. Leaves all the rows in the spool, and settles their snapshots.
Timeline spool_timeline(Job& job, InputRows& rows, const TimeSettings& settings, const TimeState& state) {
  const Timeline timeline = plan_timeline(job.comm, rows, settings.snapshots, state.grid);
  EdgeList edges = std::move(rows.data.edges);
  agree(job.comm, [&] { rows.data.spool.take(edges); });
  return timeline;
}

}  // namespace

TimeState open_state(Job& job, InputRows& rows, const TimeSettings& settings, Recipe recipe,
                     std::uint32_t past_length) {
  const Taps taps = agree(job.comm, [&] { return filter_taps(settings.filter, settings.window); });
  TimeState state{std::move(recipe), SlidingWindow(taps, past_length)};
  state.recipe.insert(
      state.recipe.end(),
      {std::string(name_of(rows.kind)), rows.data.edges.weighted ? "weighted" : "unweighted",
       fmt::format("--window {}", taps.size()), fmt::format("--filter {:.9g}", fmt::join(taps, ",")),
       fmt::format("--seed {}", job.seed)});
  const bool saved = job.comm.any(agree(job.comm, [&] {
    if (settings.state.empty() || !job.comm.is_root()) return false;
    check_writable(settings.state);
    return std::filesystem::exists(settings.state);
  }));
  if (saved)
    job.timed("load", [&] { load_state(job.comm, settings.state, rows.kind, state, rows.data.names); });
  return state;
}

TimeSeries step_through_time(Job& job, InputRows& rows, const TimeSettings& settings, TimeState state,
                             const StepAnalysis& analysis) {
  const bool weighted = rows.data.edges.weighted;
  const Timeline timeline = job.timed("load", [&] { return spool_timeline(job, rows, settings, state); });
  const TimeFormat& format = rows.data.time_format;
  const bool step_was_chosen = !settings.snapshots.step && !state.grid;
  state.grid = timeline.grid;
  note_input(job, rows,
             {fmt::format("{} rows ({}, {}) in {}", job.comm.sum(rows.data.spool.size()), name_of(rows.kind),
                          weighted ? "weighted" : "unweighted",
                          describe_timeline(timeline, format, step_was_chosen)),
              "loops dropped and repeats merged in each"});

  const std::size_t saved = state.steps.size();
  std::optional<SnapshotRows> reopened = pass_saved_steps(job, rows, settings.rows_checked, state);
  if (saved > 0)
    job.progress.note(
        fmt::format("kept {} finished steps from {}", state.steps.size(), printable(settings.state)));

  const bool any_to_run = state.steps.size() < timeline.snapshots;
  const auto save = [&] {
    job.timed("write", [&] { save_state(job.comm, settings.state, state, rows.data.names); });
  };
  while (state.steps.size() < timeline.snapshots) {
    job.progress.status("stepping through time",
                        fmt::format("step {} of {}", state.steps.size() + 1, timeline.snapshots));
    run_step(job, rows, std::exchange(reopened, {}), analysis, state);
    if (settings.after_step) settings.after_step(save);
  }
  require_input(std::any_of(state.steps.begin(), state.steps.end(), has_edges),
                rows.origin + ": no snapshot has an edge, so there is nothing to analyse");
  if (any_to_run && !settings.state.empty()) save();
  return {std::move(state.steps), timeline.grid, format, state.window.taps(), rows.kind, weighted,
          std::move(state.start)};
}

}  // namespace residua
