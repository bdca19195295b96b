#pragma once

#include <optional>

namespace residua {

/// Decides when work is saved and when a job must stop, from times in seconds since the job's start.
class CheckpointSchedule {
 public:
  /// `limit_seconds` is when the job will be killed; infinity if never.
  CheckpointSchedule(double interval_seconds, double limit_seconds);

  /// A pause in work that repeats. The stretches between such pauses foretell the next.
  void pause_at(double now);
  /// The end of a stage that does not repeat.
  void end_stage() { last_pause_.reset(); }
  void record_save(double start, double end);

  [[nodiscard]] bool save_is_due(double now) const { return now - saved_at_ >= interval_seconds_; }

  /// Whether the next pause might come too late to save and stop.
  [[nodiscard]] bool out_of_time(double now) const;

  /// Whether saving costs little beside work of this length.
  [[nodiscard]] bool worth_saving(double work_seconds) const;

 private:
  double interval_seconds_;
  double limit_seconds_;
  double saved_at_ = 0;
  double longest_save_ = 0;
  double longest_stretch_ = 0;
  std::optional<double> last_pause_;
};

}  // namespace residua
