#include "linalg/probe.hpp"

#include <algorithm>

namespace residua {
namespace {

constexpr Eigen::Index kLeastSteps = 5;
constexpr Eigen::Index kMostSteps = 10;

}  // namespace

Probe read_probe(const RitzPairs& ritz, Eigen::Index count, double tolerance) {
  Probe probe;
  const Eigen::Index steps = ritz.size() / ritz.block();
  if (steps < kLeastSteps) return probe;
  const Eigen::Index last = ritz.last();
  const double top = ritz.values[0];
  // Only one block of Ritz values has had time to approach the top of the spectrum.
  const double known = ritz.values[std::min(count, ritz.block()) - 1];

  const bool outlier = ritz.values[last - 1] - ritz.values[last] > (top - ritz.values[last - 1]) / 4;
  probe.lift_lowest = outlier && ritz.residual(last) <= tolerance * known / 4;
  probe.complete = !outlier || probe.lift_lowest || steps >= kMostSteps;
  probe.flat = ritz.block() > 1 && top - ritz.values[ritz.block() - 1] < ritz.residual(0) / 10;

  const double target = probe.flat ? known : std::max(ritz.values[std::min(last, count - 1)], 0.8 * known);
  probe.spectrum = {ritz.reach_below(probe.lift_lowest ? last - 1 : last),
                    (probe.flat ? 0.98 : 0.75) * target, target, top};
  return probe;
}

}  // namespace residua
