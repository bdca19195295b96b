#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "core/communicator.hpp"
#include "core/span.hpp"

namespace residua {

/// The most snapshots that a series may have, empty ones included.
inline constexpr std::uint32_t kMostSnapshots = 100'000;

/// The width of a snapshot.
struct TimeSpan {
  enum class Unit {
    column,   ///< Whatever the time column counts.
    seconds,  ///< The column holds seconds since 1970 UTC.
    months,   ///< The same, and the length is a whole number of calendar months.
  };
  double length = 1;
  Unit unit = Unit::column;

  /// A positive number, alone or before s, min, h, d, w, mo or y. Throws InputError.
  static TimeSpan parse(std::string_view text);

  /// As `parse` reads it.
  [[nodiscard]] std::string spell() const;

  friend bool operator==(TimeSpan a, TimeSpan b) {
    return a.length == b.length && (a.unit == Unit::months) == (b.unit == Unit::months);
  }
};

/// Cuts time into snapshots. Each includes its start and not its end.
struct TimeGrid {
  double origin = 0;  ///< The start of some snapshot.
  TimeSpan step;
  double first = 0;  ///< How many steps after the origin snapshot 0 starts; whole, and of either sign.

  /// The number of the snapshot that holds a time: whole, but of any size, and negative before the first.
  [[nodiscard]] double snapshot_of(double time) const;
  [[nodiscard]] double start_of(std::uint32_t snapshot) const;
};

/// Over all ranks. Without any times, `earliest` is above `latest`.
struct TimeRange {
  double earliest;
  double latest;
};

/// Collective. Shows this rank's times to `visit`, some at a time.
using TimeScan = std::function<void(const std::function<void(Span<const double>)>& visit)>;

/// Collective.
TimeRange time_range(const Communicator& comm, const TimeScan& scan);

/// Collective. The spacing of whole times that fall on a few hundred regular ticks. For others, the shortest
/// round step that gives at most 100 snapshots. `dates` says that the times were written as dates.
TimeSpan default_step(const Communicator& comm, const TimeScan& scan, TimeRange range, bool dates);

/// Where the first snapshot starts unless the user says: at the earliest time, or for dates and calendar
/// steps at the start of its year, month, day, hour or minute, whichever is the longest to divide the step.
double default_origin(double earliest, TimeSpan step, bool dates);

}  // namespace residua
