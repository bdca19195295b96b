#pragma once

#include <functional>
#include <set>
#include <string>
#include <vector>

#include "core/stop_signal.hpp"
#include "pipeline/checkpoints/checkpoint_schedule.hpp"
#include "pipeline/checkpoints/recipe.hpp"
#include "pipeline/checkpoints/word_archive.hpp"
#include "pipeline/job.hpp"

namespace residua {

class StoreReader;
class StoreWriter;

struct CheckpointSettings {
  std::string folder;
  double interval_seconds = 600;
  double limit_seconds = 0;  ///< From the job's start; 0 for none. $SLURM_JOB_END_TIME is heeded either way.
};

/// A folder in which a job keeps its work, so that the same job can go on later, on any number of ranks.
///
///     job.checkpoints = std::make_shared<Checkpoints>(job, CheckpointSettings{"saved"}, recipe);
///     ... load the input ...
///     job.checkpoints->load(job, "trials", [&](WordReader& record, const StoreReader&) { record(scores); });
///     while (scores.size() < trials) {
///       scores.push_back(run_trial(scores.size()));
///       job.checkpoints->pause(job, [&] {
///         job.checkpoints->save(job, "trials", [&](WordWriter& record, StoreWriter&) { record(scores); });
///       });
///     }
///
/// The work is in pieces, a file each, which has checksums and is replaced in one move. The first call after
/// the constructor ties the folder to the input that the job has loaded by then. Every call is collective.
class Checkpoints {
 public:
  /// A piece is a small record that is the same on every rank, and any arrays.
  using Writer = std::function<void(WordWriter& record, StoreWriter& store)>;
  using Reader = std::function<void(WordReader& record, const StoreReader& store)>;

  /// Makes the folder, refuses one that has another recipe, and catches SIGUSR1 and SIGTERM while it lives.
  Checkpoints(Job& job, const CheckpointSettings& settings, Recipe recipe);

  /// Whether an earlier run has used the folder. Unlike the rest, it may be asked before the input is loaded.
  [[nodiscard]] bool follows_a_run() const { return saved_input_.has_value(); }

  /// Whether an earlier run left the piece, and this one has not replaced it.
  bool has(Job& job, const std::string& piece);
  /// Calls `read` if `has` holds, and says whether it does. Refuses a damaged piece.
  bool load(Job& job, const std::string& piece, const Reader& read);
  void save(Job& job, const std::string& piece, const Writer& write);
  void remove(Job& job, const std::string& piece);

  /// Where to keep a piece that has a format of its own.
  std::string path_of(Job& job, const std::string& piece);

  /// A place between the steps of work that repeats. Calls `save` if the timer is due, or if
  /// `finished_seconds`, the length of a step that has just ended, dwarfs that of saving. After a signal on
  /// any rank, or near the time limit, it calls `save` and then throws a SharedError with the code
  /// `checkpointed`.
  void pause(Job& job, const std::function<void()>& save, double finished_seconds = 0);

  /// A place between stages, at which all is saved. It stops the job as `pause` does.
  void end_stage(Job& job);

  /// Says that the last `unsaved_seconds` of work can be saved only at a later place. Until as long again has
  /// passed, or until this is called with 0, the job neither saves nor stops.
  void defer(const Job& job, double unsaved_seconds) { deferred_until_ = job.seconds() + unsaved_seconds; }

  /// Tells the user, and the record of the run, of work that need not be done again, such as "12 trials".
  void note_resumed(const Job& job, const std::string& work);
  [[nodiscard]] const std::vector<std::string>& resumed() const { return resumed_; }

 private:
  /// By rising urgency.
  enum class Call { none, save, time_limit, user_signal, termination };

  [[nodiscard]] std::string file_of(const std::string& piece) const;
  [[nodiscard]] bool open_folder() const;
  void bind_input(Job& job);
  [[nodiscard]] Call agree_on_call(const Job& job, double finished_seconds) const;
  void stop_on(Call call) const;

  StopSignal user_signal_{SIGUSR1};
  StopSignal termination_{SIGTERM};
  std::string folder_;
  Recipe recipe_;
  CheckpointSchedule schedule_;
  std::optional<std::uint64_t> saved_input_;
  std::optional<std::uint64_t> identity_;  ///< Of recipe and input; every piece starts with it.
  std::set<std::string> written_;
  std::vector<std::string> resumed_;
  double deferred_until_ = 0;
};

}  // namespace residua
