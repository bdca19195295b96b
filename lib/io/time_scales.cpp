#include "io/time_scales.hpp"

#include <fmt/format.h>

#include <array>

#include "core/error.hpp"

namespace residua {
namespace {

struct Scale {
  std::string_view name;
  TimeRange times;
  double ticks_per_second;
};

/// Dates are held on the first. Those of Unix time reach from 1989 to 2096.
constexpr std::array<Scale, 5> kScales = {{
    {"Unix seconds", {6e8, 4e9}, 1},
    {"Unix milliseconds", {6e11, 4e12}, 1e3},
    {"Unix microseconds", {6e14, 4e15}, 1e6},
    {"Unix nanoseconds", {6e17, 4e18}, 1e9},
    {"small numbers, such as years", {1e3, 1e5}, 0},
}};

Scale scale_of(TimeRange times) {
  for (const Scale& scale : kScales) {
    if (times.earliest >= scale.times.earliest && times.latest <= scale.times.latest) return scale;
  }
  return {};
}

[[noreturn]] void refuse(const std::string& file, std::string_view scale, const std::string& other_file,
                         std::string_view other_scale) {
  throw SharedError(ExitCode::bad_input,
                    fmt::format("{}: its times are {}, and those of {} are {}; write them alike in all files",
                                file, scale, other_file, other_scale));
}

}  // namespace

double ticks_per_second(TimeRange times) { return scale_of(times).ticks_per_second; }

void TimeScales::add(const std::string& file, const TimeFormat& format, TimeRange times) {
  if (times.earliest > times.latest) return;
  const std::string_view scale = format.dates() ? kScales[0].name : scale_of(times).name;
  if (format.dates() && dated_file_.empty()) dated_file_ = file;
  if (scale.empty() && unscaled_file_.empty()) unscaled_file_ = file;
  if (!dated_file_.empty() && !unscaled_file_.empty())
    refuse(unscaled_file_, "numbers", dated_file_, "dates");
  if (scale.empty()) return;
  if (scale_.empty()) {
    scaled_file_ = file;
    scale_ = scale;
  }
  if (scale == scale_) return;
  refuse(file, format.dates() ? "dates" : scale, scaled_file_,
         scaled_file_ == dated_file_ ? "dates" : scale_);
}

}  // namespace residua
