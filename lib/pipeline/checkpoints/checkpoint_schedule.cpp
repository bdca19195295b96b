#include "pipeline/checkpoints/checkpoint_schedule.hpp"

#include <algorithm>

namespace residua {
namespace {

// Time left unused, for the first save, whose length is not known, and for requeueing.
constexpr double kMarginShare = 0.05;
constexpr double kLongestMarginSeconds = 300;

constexpr double kWorkPerSave = 20;
constexpr double kLeastWorkSeconds = 1;

}  // namespace

CheckpointSchedule::CheckpointSchedule(double interval_seconds, double limit_seconds)
    : interval_seconds_(interval_seconds), limit_seconds_(limit_seconds) {}

void CheckpointSchedule::pause_at(double now) {
  longest_stretch_ = std::max(longest_stretch_, now - last_pause_.value_or(now));
  last_pause_ = now;
}

void CheckpointSchedule::record_save(double start, double end) {
  longest_save_ = std::max(longest_save_, end - start);
  saved_at_ = end;
  if (last_pause_) *last_pause_ += end - start;
}

bool CheckpointSchedule::out_of_time(double now) const {
  const double margin = std::min(kMarginShare * limit_seconds_, kLongestMarginSeconds);
  return now + 1.5 * longest_stretch_ + 2 * longest_save_ + margin >= limit_seconds_;
}

bool CheckpointSchedule::worth_saving(double work_seconds) const {
  return work_seconds >= std::max(kLeastWorkSeconds, kWorkPerSave * longest_save_);
}

}  // namespace residua
