#include "nodes/detectors/svm_dual.hpp"

#include <algorithm>
#include <limits>

namespace residua::nodes {
namespace {

constexpr double kTolerance = 1e-7;
constexpr double kLeastCurvature = 1e-9;
constexpr std::size_t kMostStepsPerPoint = 100;

void add_row(const float* row, double factor, std::vector<double>& slopes) {
  for (std::size_t point = 0; point < slopes.size(); ++point) slopes[point] += factor * row[point];
}

}  // namespace

SvmDual solve_svm_dual(const Matrix& kernel, double nu) {
  const std::size_t size = kernel.rows;
  const double cap = std::min(1.0, 1 / (nu * static_cast<double>(size)));
  std::vector<double> weights(size);
  std::vector<double> slopes(size);
  std::vector<double> diagonal(size);
  for (std::size_t point = 0; point < size; ++point) {
    weights[point] = std::clamp(1 - cap * static_cast<double>(point), 0.0, cap);
    if (weights[point] > 0) add_row(kernel.row(point), weights[point], slopes);
    diagonal[point] = kernel.row(point)[point];
  }
  for (std::size_t step = 0;; ++step) {
    // Weight moves to the point of least slope that has room, from the one that gains most by it.
    std::size_t taker = 0;
    double low = std::numeric_limits<double>::infinity();
    double high = 0;
    for (std::size_t point = 0; point < size; ++point) {
      if (slopes[point] < low && weights[point] < cap) low = slopes[taker = point];
      if (slopes[point] > high && weights[point] > 0) high = slopes[point];
    }
    if (high - low < kTolerance || step == kMostStepsPerPoint * size) return {std::move(weights), high};
    const float* row = kernel.row(taker);
    std::size_t giver = 0;
    double best_gain = 0;
    double amount = 0;
    for (std::size_t point = 0; point < size; ++point) {
      const double gap = weights[point] > 0 ? std::max(0.0, slopes[point] - low) : 0;
      const double curvature = std::max(kLeastCurvature, diagonal[taker] + diagonal[point] - 2 * row[point]);
      if (gap * gap <= best_gain * curvature) continue;
      giver = point;
      amount = gap / curvature;
      best_gain = gap * amount;
    }
    const double room = cap - weights[taker];
    amount = std::min({amount, room, weights[giver]});
    weights[taker] = amount == room ? cap : weights[taker] + amount;
    weights[giver] -= amount;
    add_row(row, amount, slopes);
    add_row(kernel.row(giver), -amount, slopes);
  }
}

}  // namespace residua::nodes
