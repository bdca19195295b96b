#include "study/roc_curve.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr double kTail = 0.025;
constexpr double kNormalQuantile = 1.959963984540054;

struct Placements {
  double mean = 0;
  double variance_of_mean = 0;
};

/// Of the share of the ascending `others` that each score beats.
Placements place_among(const std::vector<double>& scores, const std::vector<double>& others) {
  std::vector<double> shares;
  double sum = 0;
  for (const double score : scores) {
    const auto [first, last] = std::equal_range(others.begin(), others.end(), score);
    const auto halves = static_cast<double>((first - others.begin()) + (last - others.begin()));
    sum += shares.emplace_back(halves / static_cast<double>(2 * others.size()));
  }
  const auto count = static_cast<double>(scores.size());
  Placements result{sum / count};
  for (const double share : shares)
    result.variance_of_mean += std::pow(share - result.mean, 2) / (count * std::max(count - 1, 1.0));
  return result;
}

/// The false-alarm rate at which `gap`, which grows along the curve from below 0, reaches 0.
template <class Gap>
double crossing(const std::vector<RocPoint>& curve, const Gap& gap) {
  const auto after = std::partition_point(curve.begin() + 1, curve.end() - 1,
                                          [&](const RocPoint& point) { return gap(point) < 0; });
  const RocPoint& before = *(after - 1);
  const double share = gap(before) / (gap(before) - gap(*after));
  return before.false_alarms + share * (after->false_alarms - before.false_alarms);
}

}  // namespace

std::vector<RocPoint> roc_curve(std::vector<double> null_scores, std::vector<double> signal_scores) {
  const auto nulls = static_cast<double>(null_scores.size());
  const auto signals = static_cast<double>(signal_scores.size());
  std::sort(null_scores.begin(), null_scores.end());
  std::sort(signal_scores.begin(), signal_scores.end());
  const auto highest = [](const std::vector<double>& scores) {
    return scores.empty() ? -HUGE_VAL : scores.back();
  };
  std::vector<RocPoint> curve = {{0, 0, HUGE_VAL}};
  while (!null_scores.empty() || !signal_scores.empty()) {
    const double threshold = std::max(highest(null_scores), highest(signal_scores));
    for (std::vector<double>* scores : {&null_scores, &signal_scores}) {
      while (!scores->empty() && scores->back() == threshold) scores->pop_back();
    }
    const RocPoint point{(nulls - static_cast<double>(null_scores.size())) / nulls,
                         (signals - static_cast<double>(signal_scores.size())) / signals, threshold};
    const bool straight = curve.size() > 1 && (point.false_alarms == curve[curve.size() - 2].false_alarms ||
                                               point.detections == curve[curve.size() - 2].detections);
    if (straight) curve.pop_back();
    curve.push_back(point);
  }
  return curve;
}

Interval area_under_roc(std::vector<double> null_scores, std::vector<double> signal_scores) {
  std::sort(null_scores.begin(), null_scores.end());
  std::sort(signal_scores.begin(), signal_scores.end());
  const Placements signals = place_among(signal_scores, null_scores);
  const double area = signals.mean;
  const double variance = signals.variance_of_mean + place_among(null_scores, signal_scores).variance_of_mean;
  if (variance == 0) {
    // All pairs compare alike. Were that less likely than this, n disjoint ones would hardly all have done
    // so.
    const auto pairs = static_cast<double>(std::min(null_scores.size(), signal_scores.size()));
    const double alike = std::pow(kTail, 1 / pairs);
    return {area, area * alike, 1 - (1 - area) * alike};
  }
  const double factor = std::exp(kNormalQuantile * std::sqrt(variance) / (area * (1 - area)));
  return {area, area / (area + (1 - area) * factor), area / (area + (1 - area) / factor)};
}

double equal_error_rate(const std::vector<RocPoint>& curve) {
  return crossing(curve, [](const RocPoint& point) { return point.false_alarms + point.detections - 1; });
}

double false_alarms_at(const std::vector<RocPoint>& curve, double detections) {
  return crossing(curve, [&](const RocPoint& point) { return point.detections - detections; });
}

}  // namespace residua
