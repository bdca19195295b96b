#include <array>

#include "learning/classifiers/methods.hpp"

namespace residua::learning {
namespace {

constexpr double kLeastVariance = 0.01;

/// The logarithm of the ratio of two Gaussians is a quadratic. These are its three coefficients, for each
/// column.
Parameters train(Points points, Span<const std::uint8_t> links, RandomKey /*key*/) {
  struct Moments {
    double count = 0;
    double sum = 0;
    double squares = 0;
  };
  std::vector<std::array<Moments, 2>> columns(points.width);
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t column = 0; column < points.width; ++column) {
      const double value = points.row(row)[column];
      Moments& moments = columns[column][links[row]];
      moments = {moments.count + 1, moments.sum + value, moments.squares + value * value};
    }
  }
  Parameters quadratics;
  for (const std::array<Moments, 2>& classes : columns) {
    std::array<double, 3> ratio{};
    for (const auto& [count, sum, squares] : classes) {
      const double mean = sum / count;
      const double variance = squares / count - mean * mean + kLeastVariance;
      ratio = {-(mean * mean / variance + std::log(variance)) / 2 - ratio[0], mean / variance - ratio[1],
               -0.5 / variance - ratio[2]};
    }
    for (const double coefficient : ratio) quadratics.push_back(static_cast<float>(coefficient));
  }
  return quadratics;
}

std::vector<float> margins(const Parameters& quadratics, Points points) {
  std::vector<float> all;
  for (std::size_t row = 0; row < points.rows; ++row) {
    float sum = 0;
    for (std::size_t column = 0; column < std::min(points.width, quadratics.size() / 3); ++column) {
      const float value = points.row(row)[column];
      const float* quadratic = &quadratics[3 * column];
      sum += quadratic[0] + value * (quadratic[1] + value * quadratic[2]);
    }
    // Features that repeat one another make the ratio far too sure.
    all.push_back(std::asinh(sum));
  }
  return all;
}

}  // namespace

const Method kNaiveBayes = {train, margins};

}  // namespace residua::learning
