#include "linalg/probe.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

constexpr int kHighestOutlierDegree = 25;

std::optional<ChebyshevFilter> outlier_filter(const RitzPairs& ritz, double wanted_residual) {
  const Eigen::Index last = ritz.last();
  const double low = ritz.reach_below(last - 1);
  const double high = ritz.values[0] + ritz.residual(0);
  if (low - ritz.values[last] <= (high - low) / 8) return std::nullopt;
  for (int degree = 1; degree <= kHighestOutlierDegree; degree += 2) {
    const ChebyshevFilter filter = ChebyshevFilter::damping(low, high, degree);
    if (ritz.residual(last) <= wanted_residual * -filter(ritz.values[last])) return filter;
  }
  return std::nullopt;
}

}  // namespace

Probe read_probe(const RitzPairs& ritz, Eigen::Index count, double tolerance) {
  Probe probe;
  const Eigen::Index last = ritz.last();
  const double top = ritz.values[0];
  // Only one block of Ritz values has had time to approach the top of the spectrum.
  const double known = ritz.values[std::min(count, ritz.block()) - 1];

  probe.outlier_filter = outlier_filter(ritz, tolerance * known / 4);
  probe.flat = ritz.block() > 1 && top - ritz.values[ritz.block() - 1] < ritz.residual(0) / 10;

  // Where the spectrum is not flat, it falls about as the square root of the rank.
  const double fall =
      std::min(0.8, 1.25 * std::sqrt(static_cast<double>(ritz.block()) / static_cast<double>(count)));
  const double target = probe.flat ? known : std::max(ritz.values[std::min(last, count - 1)], fall * known);
  probe.spectrum = {ritz.reach_below(probe.outlier_filter ? last - 1 : last),
                    (probe.flat ? 0.98 : 0.7) * target, target, top};
  return probe;
}

}  // namespace residua
