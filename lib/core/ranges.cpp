#include "core/ranges.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/error.hpp"

namespace residua {

Ranges operator+(Ranges first, const Ranges& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::string spell_range(double least, double most) {
  return std::isinf(most) ? fmt::format("from {} up", least) : fmt::format("from {} to {}", least, most);
}

void require_ranges(const Ranges& ranges) {
  for (const Range& range : ranges) {
    for (const double value : range.values) {
      if (std::isfinite(value) && value >= range.least && value <= range.most) continue;
      throw SharedError(ExitCode::bad_input, fmt::format("{}: {} is not a number {}", range.flag, value,
                                                         spell_range(range.least, range.most)));
    }
  }
}

}  // namespace residua
