#include "graph/time_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ctime>
#include <limits>
#include <numeric>
#include <vector>

#include "core/error.hpp"

namespace residua {
namespace {

using Unit = TimeSpan::Unit;

constexpr double kDay = 86400;
constexpr double kMeanMonth = 365.2425 * kDay / 12;
constexpr double kMostTicks = 400;
constexpr double kMostDefaultSnapshots = 100;

/// Plain numbers from 1973 to 2286 are taken for Unix time when a step has to be chosen.
constexpr TimeRange kUnixTimes = {1e8, 1e10};

struct NamedSpan {
  std::string_view name;
  TimeSpan span;
};

/// Shortest first.
constexpr std::array<NamedSpan, 7> kUnits = {{{"s", {1, Unit::seconds}},
                                              {"min", {60, Unit::seconds}},
                                              {"h", {3600, Unit::seconds}},
                                              {"d", {kDay, Unit::seconds}},
                                              {"w", {7 * kDay, Unit::seconds}},
                                              {"mo", {1, Unit::months}},
                                              {"y", {12, Unit::months}}}};

std::tm calendar_of(double time) {
  const auto seconds = static_cast<std::time_t>(std::floor(time));
  std::tm fields{};
  gmtime_r(&seconds, &fields);
  return fields;
}

/// The start of the month that is `later` months after the one that holds `time`.
double month_start(double time, double later) {
  const std::tm now = calendar_of(time);
  std::tm fields{};
  fields.tm_year = now.tm_year;
  fields.tm_mon = now.tm_mon + static_cast<int>(later);
  fields.tm_mday = 1;
  return static_cast<double>(timegm(&fields));
}

/// The same day and time of a later month, or the end of that month if it has no such day.
double add_months(double time, double months) {
  return std::min(month_start(time, months) + (time - month_start(time, 0)), month_start(time, months + 1));
}

/// Collective. Runs of equal times are tested once.
template <class Test>
bool holds_for_all(const Communicator& comm, const TimeScan& scan, const Test& test) {
  bool holds = true;
  scan([&](Span<const double> times) {
    for (std::size_t row = 0; holds && row < times.size(); ++row)
      holds = (row > 0 && times[row] == times[row - 1]) || test(times[row]);
  });
  return !comm.any(!holds);
}

/// Collective. The greatest common divisor of the times since the earliest; 0 unless all are whole numbers.
double common_spacing(const Communicator& comm, const TimeScan& scan, TimeRange range) {
  std::int64_t spacing = 0;
  const auto take_whole = [&](double time) {
    if (std::max(-range.earliest, range.latest) >= 0x1p53 || time != std::floor(time)) return false;
    if (spacing != 1) spacing = std::gcd(spacing, static_cast<std::int64_t>(time - range.earliest));
    return true;
  };
  if (!holds_for_all(comm, scan, take_whole)) return 0;
  for (const std::int64_t other : comm.gather_all(std::array{spacing})) spacing = std::gcd(spacing, other);
  return static_cast<double>(spacing);
}

/// The least of 1, 2 and 5 times a power of ten that is above `length`.
double round_length_above(double length) {
  const double power = std::pow(10.0, std::floor(std::log10(length)));
  for (const double factor : {2.0, 5.0}) {
    if (factor * power > length) return factor * power;
  }
  return 10 * power;
}

}  // namespace

TimeSpan TimeSpan::parse(std::string_view text) {
  double count = 0;
  const char* end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  const std::string_view name = text.substr(static_cast<std::size_t>(end - text.data()));
  const auto* named =
      std::find_if(kUnits.begin(), kUnits.end(), [&](const NamedSpan& unit) { return unit.name == name; });
  TimeSpan span = named == kUnits.end() ? TimeSpan{} : named->span;
  span.length *= count;
  if (!std::isfinite(span.length) || span.length <= 0 || (named == kUnits.end() && !name.empty())) {
    throw InputError(fmt::format(
        "\"{}\" is not a span of time; give a positive number, alone or before s, min, h, d, w, mo or y",
        text));
  }
  if (span.unit == Unit::months && (span.length != std::floor(span.length) || span.length > 12'000)) {
    throw InputError(fmt::format("\"{}\" is not a whole number of months up to 1000 years; give days", text));
  }
  return span;
}

std::string TimeSpan::spell() const {
  const auto named = std::find_if(kUnits.rbegin(), kUnits.rend(), [&](const NamedSpan& each) {
    return each.span.unit == unit && std::fmod(length, each.span.length) == 0;
  });
  if (named == kUnits.rend()) return fmt::format("{}{}", length, unit == Unit::column ? "" : "s");
  return fmt::format("{}{}", length / named->span.length, named->name);
}

double TimeGrid::snapshot_of(double time) const {
  if (step.unit != Unit::months) {
    // Decimal fractions are inexact, yet 0.3 has to start the fourth step of 0.1.
    const double slack = std::min(
        2 * std::numeric_limits<double>::epsilon() * (std::abs(time) + std::abs(origin)), step.length / 1024);
    return std::floor((time - origin + slack) / step.length) - first;
  }
  const std::tm then = calendar_of(origin);
  const std::tm now = calendar_of(time);
  const double months = 12.0 * (now.tm_year - then.tm_year) + (now.tm_mon - then.tm_mon);
  return std::floor((months - (time < add_months(origin, months) ? 1 : 0)) / step.length) - first;
}

double TimeGrid::start_of(std::uint32_t snapshot) const {
  const double offset = (first + snapshot) * step.length;
  if (step.unit == Unit::months) return add_months(origin, offset);
  const double start = origin + offset;
  if (offset == 0 || start == std::floor(start)) return start;
  // Drops the digits that only rounding made.
  const double scale = std::pow(10.0, 14 - std::floor(std::log10(std::abs(origin) + std::abs(offset))));
  return std::round(start * scale) / scale;
}

TimeRange time_range(const Communicator& comm, const TimeScan& scan) {
  TimeRange range{std::numeric_limits<double>::max(), std::numeric_limits<double>::lowest()};
  scan([&](Span<const double> times) {
    for (const double time : times) range = {std::min(range.earliest, time), std::max(range.latest, time)};
  });
  return {comm.min(range.earliest), comm.max(range.latest)};
}

TimeSpan default_step(const Communicator& comm, const TimeScan& scan, TimeRange range, bool dates) {
  const bool seconds = dates || (range.earliest >= kUnixTimes.earliest && range.latest <= kUnixTimes.latest);
  const Unit unit = seconds ? Unit::seconds : Unit::column;
  const double extent = range.latest - range.earliest;
  if (!(extent > 0)) return {dates ? kDay : 1, unit};
  const double spacing = common_spacing(comm, scan, range);
  const double shortest = extent / (kMostDefaultSnapshots - 1);
  // Days that are all the first of their month are regular in months, not in days.
  const bool monthly = seconds && spacing == kDay &&
                       holds_for_all(comm, scan, [](double time) { return time == month_start(time, 0); });
  if (!monthly && spacing > 0 && extent / spacing < kMostTicks) return {spacing, unit};
  for (const NamedSpan& named : kUnits) {
    const bool months = named.span.unit == Unit::months;
    if (seconds && (months || !monthly) && named.span.length * (months ? kMeanMonth : 1) >= shortest) {
      return named.span;
    }
  }
  return seconds ? TimeSpan{12 * round_length_above(shortest / (12 * kMeanMonth)), Unit::months}
                 : TimeSpan{round_length_above(shortest), unit};
}

double default_origin(double earliest, TimeSpan step, bool dates) {
  if (step.unit == Unit::months) {
    return month_start(earliest, std::fmod(step.length, 12) == 0 ? -calendar_of(earliest).tm_mon : 0);
  }
  for (const double unit : {kDay, 3600.0, 60.0}) {
    if (dates && std::fmod(step.length, unit) == 0) return std::floor(earliest / unit) * unit;
  }
  return earliest;
}

}  // namespace residua
