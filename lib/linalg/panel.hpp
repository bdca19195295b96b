#pragma once

#include <cstddef>
#include <variant>

#include "core/buffer.hpp"

namespace residua {

/// One rank's rows of a few vectors, stored row by row, so one cache miss fetches a vertex's entry in them
/// all.
template <class Scalar>
struct Panel {
  Panel() = default;
  /// The values start out unset.
  Panel(std::size_t row_count, std::size_t column_count)
      : rows(row_count), width(column_count), values(row_count * column_count) {}

  [[nodiscard]] Scalar* row(std::size_t index) { return values.data() + index * width; }
  [[nodiscard]] const Scalar* row(std::size_t index) const { return values.data() + index * width; }

  std::size_t rows = 0;
  std::size_t width = 0;
  Buffer<Scalar> values;
};

/// Vectors in the precision they were computed in.
using Vectors = std::variant<Panel<float>, Panel<double>>;

inline std::size_t width_of(const Vectors& vectors) {
  return std::visit([](const auto& panel) { return panel.width; }, vectors);
}

}  // namespace residua
