#pragma once

#include <vector>

#include "study/interval.hpp"

namespace residua {

/// What an alarm at scores of `threshold` and above would do.
struct RocPoint {
  double false_alarms;
  double detections;
  double threshold;
};

/// The corners of the ROC curve, from (0, 0) to (1, 1). Tied scores make a slope. Neither list may be empty.
std::vector<RocPoint> roc_curve(std::vector<double> null_scores, std::vector<double> signal_scores);

/// The chance that a signal outscores a null, with ties counting half. The interval is DeLong's, on the logit
/// scale. Where no scores overlap, or all tie, that has no width and gives way to a bound that holds for any
/// distribution.
Interval area_under_roc(std::vector<double> null_scores, std::vector<double> signal_scores);

/// Where the curve misses as often as it raises a false alarm.
double equal_error_rate(const std::vector<RocPoint>& curve);

/// The least false-alarm rate at which the curve reaches a detection rate above 0.
double false_alarms_at(const std::vector<RocPoint>& curve, double detections);

}  // namespace residua
