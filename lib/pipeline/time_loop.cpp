#include "pipeline/time_loop.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "io/output_file.hpp"

namespace residua {
namespace {

/// Refuses rows from the saved run's time that are not the ones it saw.
void require_same_rows(const SnapshotRows& cut, const TimeState& state, const InputRows& rows) {
  for (std::uint32_t index = 0; index < std::min(cut.skipped.size(), state.steps.size()); ++index) {
    if (cut.skipped[index].rows == 0 || cut.skipped[index] == state.steps[index].rows) continue;
    const TimeFormat& format = rows.data.time_format;
    throw SharedError(
        ExitCode::bad_input,
        fmt::format(
            "{}: the {} rows of the step at {} are not the {} that the saved run saw there; give only "
            "rows after {}, or run them all with a new --state file",
            rows.origin, cut.skipped[index].rows, format.spell(state.grid->start_of(index)),
            state.steps[index].rows.rows, format.spell(state.latest)));
  }
}

/// Takes the last finished step back, and adds the rows that it had to the new ones of its snapshot.
void reopen_last_step(TimeState& state, SnapshotRows& cut) {
  const std::size_t index = state.steps.size() - 1;
  cut.digests[index] += state.steps.back().rows;
  state.steps.pop_back();
  if (state.window.held().empty() || state.window.held().back().index != index) return;
  const EdgeList old = rows_of(state.window.held().back().graph);
  EdgeList& rows = cut.rows[index];
  rows.source.insert(rows.source.end(), old.source.begin(), old.source.end());
  rows.target.insert(rows.target.end(), old.target.begin(), old.target.end());
  rows.weight.insert(rows.weight.end(), old.weight.begin(), old.weight.end());
}

/// Collective. Runs the step after the last finished one.
void run_step(Job& job, SnapshotRows& cut, GraphKind kind, const StepAnalysis& analysis, TimeState& state) {
  const Stopwatch watch;
  const std::uint64_t products_before = job.products;
  const auto index = static_cast<std::uint32_t>(state.steps.size());
  TimeStep step;
  step.rows = cut.digests[index];
  state.window.advance_to(index);
  if (step.rows.rows > 0) {
    job.timed("prepare",
              [&] { state.window.set_newest(build_graph(job.comm, std::move(cut.rows[index]), kind)); });
    state.latest = cut.latest[index];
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

}  // namespace

TimeState open_state(Job& job, InputRows& rows, const TimeSettings& settings, std::vector<std::string> recipe,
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
  const Timeline timeline = plan_timeline(job.comm, rows, settings.snapshots, state.grid);
  const TimeFormat& format = rows.data.time_format;
  const bool weighted = rows.data.edges.weighted;
  const bool step_was_chosen = !settings.snapshots.step && !state.grid;
  state.grid = timeline.grid;
  note_input(job, rows,
             {fmt::format("{} rows ({}, {}) in {}", job.comm.sum<std::uint64_t>(rows.data.edges.size()),
                          name_of(rows.kind), weighted ? "weighted" : "unweighted",
                          describe_timeline(timeline, format, step_was_chosen)),
              "loops dropped and repeats merged in each"});

  SnapshotRows cut = job.timed("prepare", [&] {
    return cut_into_snapshots(job.comm, std::move(rows.data.edges), timeline.grid, timeline.snapshots,
                              state.latest);
  });
  require_same_rows(cut, state, rows);
  const std::size_t saved = state.steps.size();
  if (saved > 0 && saved <= timeline.snapshots && cut.digests[saved - 1].rows > 0)
    reopen_last_step(state, cut);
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
    run_step(job, cut, rows.kind, analysis, state);
    if (settings.after_step) settings.after_step(save);
  }
  require_input(std::any_of(state.steps.begin(), state.steps.end(), has_edges),
                rows.origin + ": no snapshot has an edge, so there is nothing to analyse");
  if (any_to_run && !settings.state.empty()) save();
  return {std::move(state.steps), timeline.grid, format, state.window.taps(), rows.kind, weighted,
          std::move(state.start)};
}

}  // namespace residua
