#include "linalg/measurement.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

bool is_zero(const Basis& basis, double value, double norm) {
  return std::abs(value) <= 32 * basis.rounding() * std::max(norm, basis.typical_mass());
}

double zero_divisor(const Basis& basis, double norm) {
  return std::max(is_zero(basis, norm / 32, 0) ? basis.typical_mass() : norm, basis.rounding());
}

std::vector<MeasuredPair> measure(Basis& basis, std::size_t first_panel, std::size_t count, double norm) {
  const Eigen::Index width = as_index(basis.width());
  const std::size_t spare = first_panel + divide_up(count, basis.width());
  std::vector<MeasuredPair> pairs;
  for (std::size_t panel = first_panel; panel < spare; ++panel) {
    basis.apply({}, panel, spare);
    const SmallMatrix products = basis.inner_products({spare, panel});
    const SmallVector squares = products.bottomRows(width).diagonal().cwiseMax(basis.rounding());
    const SmallVector values = products.topRows(width).diagonal().cwiseQuotient(squares);
    SmallMatrix subtract(2 * width, width);
    subtract << SmallMatrix((-values).asDiagonal()), SmallMatrix::Identity(width, width);
    const SmallMatrix errors = basis.transform({panel, spare}, subtract, {spare}, {spare});
    for (Eigen::Index index = 0; index < width && pairs.size() < count; ++index) {
      const bool zero = is_zero(basis, values[index], norm);
      const double value = zero ? 0 : values[index];
      const double divisor = zero ? zero_divisor(basis, norm) : std::abs(value);
      const double error =
          std::hypot(std::sqrt(errors(index, index) / squares[index]), values[index] - value);
      pairs.push_back({value, error / divisor, divisor, pairs.size()});
    }
  }
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const auto& a, const auto& b) { return a.value > b.value; });
  return pairs;
}

double worst_residual(const std::vector<MeasuredPair>& pairs) {
  double worst = 0;
  for (const MeasuredPair& pair : pairs) worst = std::max(worst, pair.residual);
  return worst;
}

}  // namespace residua
