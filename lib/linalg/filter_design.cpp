#include "linalg/filter_design.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

namespace residua {
namespace {

constexpr int kHighestDegree = 199;

// The estimates are rough, so a change has to promise a clear saving.
constexpr double kWorthwhile = 0.9;

double range_of(const ChebyshevFilter& filter, const SpectrumEstimate& spectrum) {
  return filter(spectrum.top) / filter(spectrum.target);
}

/// The Kaniel-Paige estimate of the steps that Lanczos needs on the filtered spectrum.
double steps_left(const ChebyshevFilter& filter, const SpectrumEstimate& spectrum, double reduction) {
  const double low = filter.degree == 1 ? filter(spectrum.low) : std::min(-1.0, filter(spectrum.low));
  const double edge = filter.degree == 1 ? filter(spectrum.edge) : std::max(1.0, filter(spectrum.edge));
  const double gap = std::max((filter(spectrum.target) - edge) / (edge - low), 1e-12);
  return std::log(std::max(reduction, 1.0)) / std::acosh(1 + 2 * gap);
}

ChebyshevFilter filter_of_degree(const SpectrumEstimate& spectrum, int degree) {
  if (degree == 1) return {};
  // This far below the target, the cut leaves p(target) near 1.5: clear of the damped eigenvalues.
  const double highest_cut = spectrum.target - (spectrum.target - spectrum.low) / (4.0 * degree * degree);
  return ChebyshevFilter::damping(spectrum.low, std::min(spectrum.edge, highest_cut), degree);
}

}  // namespace

std::optional<ChebyshevFilter> first_filter(const SpectrumEstimate& spectrum, bool flat,
                                            const FilterCosts& costs) {
  if (spectrum.target <= 0 || spectrum.edge - spectrum.low <= costs.least_width) return std::nullopt;
  const int usual = costs.step < 0.55 ? 1 : costs.step < 2 ? 3 : costs.step < 6 ? 5 : 7;
  for (int degree = flat ? 3 * std::max(usual, 3) : usual; degree > 1; degree -= 2) {
    const ChebyshevFilter filter = ChebyshevFilter::damping(spectrum.low, spectrum.edge, degree);
    if (filter(spectrum.target) <= kClearOfDamping) break;
    if (degree <= costs.most_degree && range_of(filter, spectrum) <= costs.most_range) return filter;
  }
  return std::nullopt;
}

std::optional<ChebyshevFilter> better_filter(const ChebyshevFilter& current, double felt_low,
                                             const SpectrumEstimate& spectrum, const FilterCosts& costs) {
  const bool overflows = current.degree > 1 && range_of(current, spectrum) > 4 * costs.most_range;
  std::optional<ChebyshevFilter> best;
  // Until the Ritz values settle they overstate the gap, and the recent rate shows by how much.
  const double modelled =
      steps_left(current, {felt_low, spectrum.edge, spectrum.target, spectrum.top}, costs.reduction);
  const double observed = std::log(costs.reduction) / std::max(costs.recent_rate, 1e-9);
  const double delay = std::clamp(observed / modelled, 1.0, 8.0);
  double least_cost = kWorthwhile * delay * modelled * (current.degree + costs.step);
  if (overflows) {
    best = ChebyshevFilter();
    least_cost = std::numeric_limits<double>::infinity();
  }
  if (spectrum.edge - spectrum.low <= costs.least_width) return best;
  for (int degree = 3; degree <= kHighestDegree; degree += 2) {
    const ChebyshevFilter filter = filter_of_degree(spectrum, degree);
    if (!(range_of(filter, spectrum) <= costs.most_range)) break;
    const double cost =
        (delay * steps_left(filter, spectrum, costs.setback) + costs.restart_steps) * (degree + costs.step);
    if (cost < least_cost) {
      least_cost = cost;
      best = filter;
    }
  }
  return best;
}

}  // namespace residua
