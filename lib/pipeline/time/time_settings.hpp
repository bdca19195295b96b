#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>

#include "graph/time_grid.hpp"
#include "pipeline/input.hpp"

namespace residua {

struct SnapshotSettings {
  std::optional<TimeSpan> step;  ///< Without one, `default_step`.
  std::string origin;            ///< A time at which a snapshot starts; if empty, `default_origin`.
};

struct TimeSettings {
  SnapshotSettings snapshots;
  std::string filter = "flat";  ///< As `filter_taps` reads it,
  std::uint32_t window = 0;     ///< with this.
  std::uint32_t history = 8;    ///< The snapshots before the window that `detect` judges a step against.

  /// A file that the run continues from if it exists, and is saved to at the end.
  std::string state;
  /// Whether an interrupted run has checked these very rows against that state, and added some to it.
  bool rows_checked = false;

  /// Called on all ranks after each step. It may call `save`, which is collective and writes the finished
  /// steps to `state`, and may then throw a SharedError to stop the run. The same call resumes it, on any
  /// rank count.
  std::function<void(const std::function<void()>& save)> after_step;
};

/// A grid, and how many of its snapshots reach from the first row to the last.
struct Timeline {
  TimeGrid grid;
  std::uint32_t snapshots = 0;
};

/// Collective. The time that a flag gives, spelled as the input spells times.
double read_time(const Communicator& comm, const TimeFormat& format, const char* flag,
                 const std::string& text);

/// Collective. Settles the snapshots of timed rows, or carries on those of an earlier run. Refuses more than
/// `kMostSnapshots`.
Timeline plan_timeline(const Communicator& comm, const InputRows& rows, const SnapshotSettings& settings,
                       const std::optional<TimeGrid>& earlier = std::nullopt);

/// Such as "28 snapshots of 1w from 2004-04-15", and whether that step was a default.
std::string describe_timeline(const Timeline& timeline, const TimeFormat& format, bool chosen);

}  // namespace residua
