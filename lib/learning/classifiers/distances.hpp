#pragma once

#include <numeric>

#include "learning/classifiers/methods.hpp"

namespace residua::learning {

/// Of parameters that hold some centres, and then a number for each.
inline Points centres_in(const Parameters& parameters, std::size_t width) {
  return {parameters.data(), parameters.size() / (width + 1), width};
}

/// Calls `visit(row, squares)` with each point's squared distances from the centres.
template <class Visit>
void for_each_point(Points points, Points centres, const Visit& visit) {
  constexpr std::size_t kBlockRows = 128;
  const auto square = [&](const float* point) {
    return std::inner_product(point, point + points.width, point, 0.0F);
  };
  std::vector<float> lengths;
  for (std::size_t centre = 0; centre < centres.rows; ++centre)
    lengths.push_back(square(centres.row(centre)));
  Panel<float> products(kBlockRows, centres.rows);
  for (std::size_t row = 0; row < points.rows; ++row) {
    if (row % kBlockRows == 0)
      multiply(points.part(row, kBlockRows), centres, Transpose::right, products.row(0));
    float* squares = products.row(row % kBlockRows);
    const float length = square(points.row(row));
    for (std::size_t centre = 0; centre < centres.rows; ++centre)
      squares[centre] = length + lengths[centre] - 2 * squares[centre];
    visit(row, Span<const float>(squares, centres.rows));
  }
}

}  // namespace residua::learning
