#include "apps/frame/time_settings.hpp"

#include "apps/frame/graph_settings.hpp"
#include "core/error.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

/// Names the settings that `declare` adds, and refuses any of them that is given without --time.
void add_timed_group(Settings& settings, const ReadOptions& read, const std::string& title,
                     const std::function<void()>& declare) {
  const auto needs_time = [&read] {
    if (read.time.empty()) throw InputError("needs --time, to name the column of time stamps");
  };
  settings.guard(needs_time, [&] { settings.group(title, declare); });
}

void bind_snapshots(Settings& settings, ReadOptions& read, SnapshotSettings& snapshots) {
  add_time_settings(settings, read);
  add_timed_group(settings, read, "Snapshots", [&] {
    settings.add_custom(
        "step", "SPAN", {},
        "A snapshot's width: a number in the column's unit, or one before s, min, h, d, w, mo or y. "
        "Without it, one is chosen and stated",
        [&snapshots](const Setting& self) { snapshots.step = TimeSpan::parse(self.words[0]); });
    settings.add("origin", snapshots.origin, "A time at which a snapshot starts, such as a Monday")
        .shown_as("TIME");
  });
}

}  // namespace

SnapshotSettings& add_snapshot_settings(Settings& settings, ReadOptions& read) {
  auto& snapshots = settings.make<SnapshotSettings>();
  bind_snapshots(settings, read, snapshots);
  return snapshots;
}

TimeSettings& add_step_settings(Settings& settings, ReadOptions& read, bool history) {
  auto& time = settings.make<TimeSettings>();
  read.spool = true;
  bind_snapshots(settings, read, time.snapshots);
  add_timed_group(settings, read, "Steps through time", [&] {
    settings.add(
        "window", time.window,
        "How many snapshots the filter spans; 0 means 1 if it is flat, 8 for another shape, or one for "
        "each tap");
    const auto join = [&time](const Setting& self) {
      time.filter.clear();
      for (const std::string& word : self.words) time.filter += (time.filter.empty() ? "" : ",") + word;
    };
    settings.add_custom("filter", "FILTER", {time.filter},
                        "flat, ramp, matched, exponential, or taps with commas between, oldest first", join,
                        Setting::Arity::many);
    settings
        .add("state", time.state, "Continue the run that is saved here, if there is one, and save it again")
        .shown_as("FILE");
  });
  if (history) {
    add_timed_group(settings, read, "", [&] {
      settings.add("history", time.history,
                   "With --time, judge a step against this many snapshots before its window; 0 for none");
    });
  }
  settings.limit(ranges_of(time));
  return time;
}

}  // namespace residua
