#include <fmt/core.h>

#include "graph/edges.hpp"
#include "graph/fingerprint.hpp"
#include "graph/snapshots.hpp"
#include "pipeline/checkpoints/checkpoint.hpp"
#include "pipeline/checkpoints/resumable.hpp"

namespace residua {
namespace {

constexpr const char* kDraws = "draws";
constexpr const char* kSteps = "steps";
/// Marks that the steps in the user's own state file include some of this run's.
constexpr const char* kStateInUse = "state";

}  // namespace

DrawLog resumable_draws(Job& job, const Graph& graph) {
  DrawLog log;
  if (!job.checkpoints) return log;
  const std::uint64_t simulated = job.comm.sum(fingerprint_of(job.comm, rows_of(graph), graph.kind));
  job.checkpoints->load(job, kDraws, [&](WordReader& record, const StoreReader& /*store*/) {
    std::uint64_t saved = 0;
    record(saved);
    if (saved != simulated) return;
    record(log.done);
    job.checkpoints->note_resumed(job, fmt::format("{} simulated graphs", log.done.size()));
  });
  log.after_draw = [&job, simulated, draw = Stopwatch()](const std::vector<Scores>& draws) mutable {
    const auto write = [&](WordWriter& record, StoreWriter& /*store*/) { record(simulated, draws); };
    job.checkpoints->pause(
        job, [&] { job.checkpoints->save(job, kDraws, write); }, draw.seconds());
    draw.lap();
  };
  return log;
}

// A state can be saved only between steps, and short steps are not saved one by one. While some are unsaved,
// a signal waits for the end of the step, unless that step has outlasted them all and is the greater loss.
TimeSettings with_checkpoints(Job& job, TimeSettings time) {
  if (!job.checkpoints) return time;
  Checkpoints& checkpoints = *job.checkpoints;
  const bool own_state = !time.state.empty();
  const bool resumed = checkpoints.has(job, own_state ? kStateInUse : kSteps);
  if (resumed) checkpoints.note_resumed(job, "the finished time steps");
  if (!own_state) time.state = checkpoints.path_of(job, kSteps);
  time.rows_checked = own_state && resumed;
  time.after_step = [&job, &checkpoints, after_step = std::move(time.after_step),
                     unmarked = own_state && !resumed, step = Stopwatch(),
                     unsaved = Stopwatch()](const std::function<void()>& save) mutable {
    if (std::exchange(unmarked, false))
      checkpoints.save(job, kStateInUse, [](WordWriter& /*record*/, StoreWriter& /*store*/) {});
    if (after_step) after_step(save);
    const auto save_steps = [&] {
      save();
      for (const char* piece : {kDraws, kStepSolvePiece}) checkpoints.remove(job, piece);
      unsaved.lap();
    };
    checkpoints.defer(job, 0);
    checkpoints.pause(job, save_steps, step.seconds());
    checkpoints.defer(job, unsaved.seconds());
    step.lap();
  };
  end_stage(job);
  return time;
}

}  // namespace residua
