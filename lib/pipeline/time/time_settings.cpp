#include "pipeline/time/time_settings.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"
#include "core/plural.hpp"
#include "io/time_scales.hpp"

namespace residua {
namespace {

/// Seconds since 1970 reach this in the year 5138, and milliseconds did in 1973.
constexpr double kLargestSeconds = 1e11;
/// Years and a spreadsheet's dates lie between these.
constexpr double kEarliestYear = 1000;
constexpr double kLeastSeconds = 1e5;
constexpr double kLatestYear = 3000;
/// Months written as 202401 lie below this, and Unix seconds since 1973 above.
constexpr double kLeastRecentSeconds = 1e8;
constexpr double kDaySeconds = 86400;

TimeScan scan_of(const Communicator& comm, const GraphData& data) {
  return [&](const auto& visit) {
    agree(comm, [&] { data.spool.for_each_times(visit); });
    visit(data.edges.time);
  };
}

/// The step in the unit in which the times are held, where a column's own is known and is not the second.
TimeSpan as_held(TimeSpan step, const TimeFormat& format, TimeRange range) {
  using Unit = TimeSpan::Unit;
  // A spreadsheet counts days, though its dates are held as seconds.
  if (step.unit == Unit::column && format.is_serial()) return {step.length * kDaySeconds, Unit::seconds};
  if (format.dates()) return step;
  if (step.unit == Unit::seconds && ticks_per_second(range) > 1)
    return {step.length * ticks_per_second(range), Unit::column};
  const bool counts_years = range.earliest >= kEarliestYear && range.latest <= kLatestYear;
  if (step.unit == Unit::months && counts_years && std::fmod(step.length, 12) == 0)
    return {step.length / 12, Unit::column};
  return step;
}

/// Collective.
TimeGrid new_grid(const Communicator& comm, const InputRows& rows, const SnapshotSettings& settings,
                  TimeRange range) {
  const TimeFormat& format = rows.data.time_format;
  TimeGrid grid;
  grid.step = settings.step ? as_held(*settings.step, format, range)
                            : default_step(comm, scan_of(comm, rows.data), range, format.dates());
  grid.origin =
      settings.origin.empty() ? range.earliest : read_time(comm, format, "--origin", settings.origin);
  const double largest = std::max({std::abs(range.earliest), std::abs(range.latest), std::abs(grid.origin)});
  require_input(
      grid.step.unit == TimeSpan::Unit::column || format.dates() || largest < kLargestSeconds,
      fmt::format("{}: a time of {} is too large to be seconds, as --step {} needs; give the step as a "
                  "number in the column's own unit, such as 86400000 for a day in milliseconds",
                  rows.origin, format.spell(largest), grid.step.spell()));
  const bool fits_one_step =
      grid.step.unit == TimeSpan::Unit::months || range.latest - range.earliest < grid.step.length;
  require_input(
      grid.step.unit == TimeSpan::Unit::column || format.dates() || range.earliest < kEarliestYear ||
          largest >= kLeastSeconds || !fits_one_step,
      fmt::format("{}: times such as {} are hardly seconds, as --step {} needs; give the step as a number in "
                  "the column's own unit, or --serial-dates yes if they are a spreadsheet's dates",
                  rows.origin, format.spell(largest), grid.step.spell()));
  require_input(
      grid.step.unit != TimeSpan::Unit::months || format.dates() || range.earliest < kEarliestYear ||
          largest >= kLeastRecentSeconds || range.latest - range.earliest >= kDaySeconds,
      fmt::format("{}: times such as {} are hardly seconds, as --step {} needs; write months as 2024-01",
                  rows.origin, format.spell(largest), grid.step.spell()));
  if (settings.origin.empty()) grid.origin = default_origin(range.earliest, grid.step, format.dates());
  grid.first = grid.snapshot_of(range.earliest);
  return grid;
}

/// Collective.
void require_same_grid(const Communicator& comm, const InputRows& rows, const SnapshotSettings& settings,
                       const TimeGrid& saved) {
  const TimeFormat& format = rows.data.time_format;
  require_input(!format.is_serial() || saved.step.unit != TimeSpan::Unit::column ||
                    saved.origin < kEarliestYear || saved.origin >= kLeastSeconds,
                "--state: the saved run took its times as numbers, not as a spreadsheet's dates; give "
                "--serial-dates no, or name a new file");
  require_input(
      (!settings.step ||
       as_held(*settings.step, format, {saved.start_of(0), saved.start_of(0)}) == saved.step) &&
          (settings.origin.empty() || read_time(comm, format, "--origin", settings.origin) == saved.origin),
      fmt::format("--state: the saved run has --step {} and --origin {}; give those, or name a new file",
                  saved.step.spell(), format.spell(saved.origin)));
}

}  // namespace

double read_time(const Communicator& comm, const TimeFormat& format, const char* flag,
                 const std::string& text) {
  return agree(comm, [&] {
    try {
      return format.parse(text);
    } catch (const InputError& error) {
      throw InputError(fmt::format("{}: {}", flag, error.what()));
    }
  });
}

Timeline plan_timeline(const Communicator& comm, const InputRows& rows, const SnapshotSettings& settings,
                       const std::optional<TimeGrid>& earlier) {
  require_input(rows.data.edges.timed,
                rows.origin + ": the rows have no times; name their column with --time");
  const TimeFormat& format = rows.data.time_format;
  const TimeRange range = time_range(comm, scan_of(comm, rows.data));
  if (earlier) require_same_grid(comm, rows, settings, *earlier);
  if (range.earliest > range.latest) return {earlier.value_or(TimeGrid()), 0};

  const TimeGrid grid = earlier ? *earlier : new_grid(comm, rows, settings, range);
  require_input(
      !(grid.snapshot_of(range.earliest) < 0),
      fmt::format("{}: a row at {} is older than the saved run; to take it in, start a new --state file",
                  rows.origin, format.spell(range.earliest)));
  const double count = grid.snapshot_of(range.latest) + 1;
  require_input(
      count <= kMostSnapshots,
      fmt::format("{}: the times run from {} to {}, which is more than {} snapshots of {}; widen --step, "
                  "or look for a stray time",
                  rows.origin, format.spell(earlier ? grid.start_of(0) : range.earliest),
                  format.spell(range.latest), kMostSnapshots, grid.step.spell()));
  return {grid, static_cast<std::uint32_t>(count)};
}

std::string describe_timeline(const Timeline& timeline, const TimeFormat& format, bool chosen) {
  const TimeSpan step = timeline.grid.step;
  return fmt::format(
      "{} of {} from {}{}{}", plural(timeline.snapshots, "snapshot"), step.spell(),
      format.spell(timeline.grid.start_of(0)),
      step.unit == TimeSpan::Unit::column || format.dates() ? "" : ", taking times as Unix seconds",
      chosen ? " (--step sets another width)" : "");
}

}  // namespace residua
