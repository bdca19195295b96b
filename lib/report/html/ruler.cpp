#include "report/html/ruler.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "report/html/markup.hpp"

namespace residua {
namespace {

constexpr double kMostIntervals = 6;
constexpr double kRoom = 0.04;

/// Beyond this size, spans and steps would overflow.
constexpr double kLargest = 1e300;

/// A label with the digits that tell it from one `step` away.
std::string label_of(double value, double step) {
  if (value == 0) return "0";
  const int digits = 2 + static_cast<int>(std::log10(std::max(1.0, std::abs(value) / step)));
  for (const auto& [unit, suffix] : {std::pair{1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (step >= unit && std::abs(value) < 1e3 * unit) return readable(value / unit, digits) + suffix;
  }
  return readable(value, digits);
}

Ruler::Ticks linear_ticks(double low, double high) {
  const double least = (high - low) / kMostIntervals;
  const double decade = std::pow(10, std::floor(std::log10(least)));
  const double step = decade * (least <= decade ? 1 : least <= 2 * decade ? 2 : least <= 5 * decade ? 5 : 10);
  Ruler::Ticks ticks;
  for (int index = 0; index <= kMostIntervals + 1; ++index) {
    const double value = (std::floor(low / step) + index) * step;
    ticks.emplace_back(value, label_of(value, step));
  }
  return ticks;
}

/// The ends are logarithms.
Ruler::Ticks logarithmic_ticks(double low, double high) {
  if (high - low < 0.75) return linear_ticks(std::pow(10, low), std::pow(10, high));
  const auto stride = static_cast<int>(std::ceil((high - low) / kMostIntervals));
  Ruler::Ticks ticks;
  for (auto power = static_cast<int>(std::floor(low / stride)) * stride; power <= high; power += stride) {
    for (const double multiple : {1, 2, 5}) {
      const double value = multiple * std::pow(10, power);
      if (multiple == 1 || high - low < 2.2) ticks.emplace_back(value, label_of(value, value));
    }
  }
  return ticks;
}

}  // namespace

double Ruler::scaled(double value) const {
  if (std::abs(value) > kLargest) return kUnset;
  return logarithmic_ ? std::log10(value) : value;
}

Ruler::Ruler(const ChartAxis& axis, const std::vector<double>& values)
    : logarithmic_(axis.scale == ChartAxis::Scale::log), low_(scaled(axis.low)), high_(scaled(axis.high)) {
  double least = std::isfinite(low_) ? low_ : kUnset;
  double most = std::isfinite(high_) ? high_ : kUnset;
  for (const double value : values) {
    if (!std::isfinite(scaled(value))) continue;
    least = std::fmin(least, scaled(value));
    most = std::fmax(most, scaled(value));
  }
  if (std::isnan(least) && std::isnan(most)) least = 0;
  if (std::isnan(least)) least = most;
  if (std::isnan(most)) most = least;
  const double size = std::max({std::abs(least), std::abs(most), 1 / kLargest});
  const double lone_room = logarithmic_ || most == 0 ? 0.5 : size / 2;
  const double room = most - least > 1e-12 * size ? kRoom * (most - least) : lone_room;
  if (!std::isfinite(low_)) low_ = !logarithmic_ && least == 0 ? 0 : least - room;
  if (!std::isfinite(high_) || high_ <= low_) high_ = std::max(most, low_) + room;

  const Ticks offered = !axis.ticks.empty() ? axis.ticks
                        : logarithmic_      ? logarithmic_ticks(low_, high_)
                                            : linear_ticks(low_, high_);
  std::copy_if(offered.begin(), offered.end(), std::back_inserter(ticks_),
               [&](const auto& tick) { return is_within(place(tick.first)); });
}

}  // namespace residua
