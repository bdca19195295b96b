#pragma once

#include <cmath>
#include <vector>

namespace residua {

/// An estimate and its 95% confidence interval. Whatever is not known is NaN.
struct Interval {
  double value = NAN;
  double low = NAN;
  double high = NAN;
};

/// The mean, with Student's interval if there are two samples or more.
Interval mean_of(const std::vector<double>& samples);

/// The same for durations, whose interval stops at 0.
Interval mean_duration_of(const std::vector<double>& samples);

}  // namespace residua
