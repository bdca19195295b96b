#pragma once

#include <string>
#include <utility>
#include <vector>

#include "report/exhibits.hpp"

namespace residua {

/// An axis fitted to its data.
class Ruler {
 public:
  using Ticks = std::vector<std::pair<double, std::string>>;

  /// The ends that `axis` leaves unset take in all the `values` that can be placed, with a little room.
  Ruler(const ChartAxis& axis, const std::vector<double>& values);

  /// From 0 at the low end to 1 at the high end, and beyond. Not finite for a value that has no place.
  [[nodiscard]] double place(double value) const { return (scaled(value) - low_) / (high_ - low_); }

  /// Values within the ends, and their labels: few enough for a narrow screen.
  [[nodiscard]] const Ticks& ticks() const { return ticks_; }

 private:
  [[nodiscard]] double scaled(double value) const;

  bool logarithmic_;
  double low_;  ///< Scaled.
  double high_;
  Ticks ticks_;
};

/// Whether a place lies between the ends of its ruler.
inline bool is_within(double place) { return place > -1e-9 && place < 1 + 1e-9; }

}  // namespace residua
