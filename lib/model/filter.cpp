#include "model/filter.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>

#include "core/error.hpp"

namespace residua {
namespace {

struct Shape {
  std::string_view name;
  std::uint32_t default_window;
  double (*tap)(double place, double window);  ///< Places count from 0 at the oldest snapshot.
};

/// Rises until just past the middle and falls again, as a group does that forms and disperses.
double rise_and_fall(double place, double window) {
  const double peak = std::floor(window / 2);
  return std::min((place + 1) / (peak + 1), (window - place) / (window - peak));
}

constexpr std::array<Shape, 4> kShapes = {{
    {"flat", 1, [](double /*place*/, double /*window*/) { return 1.0; }},
    {"ramp", 8, [](double place, double /*window*/) { return place + 1; }},
    {"matched", 8, rise_and_fall},
    {"exponential", 8, [](double place, double window) { return std::exp2(4 * place / window); }},
}};

Taps given_taps(std::string_view text) {
  Taps taps;
  for (std::size_t first = 0; first <= text.size();) {
    const std::size_t last = std::min(text.find(',', first), text.size());
    first = std::min(text.find_first_not_of(" +", first), last);
    double tap = 0;
    const auto [end, error] = std::from_chars(text.data() + first, text.data() + last, tap);
    if (error != std::errc() || end != text.data() + last || !std::isfinite(tap)) {
      throw InputError(fmt::format(
          "--filter: \"{}\" is not flat, ramp, matched, exponential, or numbers with commas between", text));
    }
    taps.push_back(tap);
    first = last + 1;
  }
  return taps;
}

}  // namespace

Taps filter_taps(std::string_view filter, std::uint32_t window) {
  const auto* shape =
      std::find_if(kShapes.begin(), kShapes.end(), [&](const Shape& each) { return each.name == filter; });
  Taps taps = shape == kShapes.end() ? given_taps(filter) : Taps();
  if (window == 0)
    window = shape == kShapes.end() ? static_cast<std::uint32_t>(taps.size()) : shape->default_window;
  if (window > kLongestWindow) {
    throw InputError(
        fmt::format("--window: a filter spans at most {} snapshots; widen --step", kLongestWindow));
  }
  for (std::uint32_t place = 0; shape != kShapes.end() && place < window; ++place) {
    taps.push_back(shape->tap(place, window));
  }
  if (taps.size() != window) {
    throw InputError(fmt::format("--filter has {} taps but --window is {}; give a tap for each snapshot",
                                 taps.size(), window));
  }
  double length = 0;
  for (const double tap : taps) length = std::hypot(length, tap);
  if (length == 0) throw InputError("--filter: every tap is 0; give at least one other number");
  for (double& tap : taps) tap /= length;
  return taps;
}

}  // namespace residua
