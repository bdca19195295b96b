#include "nodes/default/tail.hpp"

#include <algorithm>
#include <cmath>

#include "nodes/default/curve.hpp"

namespace residua::nodes {

Tail::Tail(const std::vector<double>& sample, Side side) : median_(quantile(sample, 0.5)), side_(side) {
  std::vector<double> lengths;
  for (const double value : sample) {
    if (length_of(value) > 0) lengths.push_back(length_of(value));
  }
  if (lengths.empty()) return;
  if (side == Side::low) std::reverse(lengths.begin(), lengths.end());
  const auto length_at = [&](double score) { return quantile(lengths, std::erf(score / std::sqrt(2.0))); };
  far_ = length_at(2);
  growth_ = std::clamp(far_ / length_at(1) - 1, 1.001, 1e6);
}

double Tail::score_of(double value) const {
  if (far_ == 0) return HUGE_VAL;
  return std::log1p(length_of(value) / far_ * (growth_ * growth_ - 1)) / std::log(growth_);
}

// Halving keeps it finite.
double Tail::length_of(double value) const {
  return std::max(0.0, side_ == Side::high ? value / 2 - median_ / 2 : median_ / 2 - value / 2);
}

}  // namespace residua::nodes
