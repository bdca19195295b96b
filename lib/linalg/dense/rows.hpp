#pragma once

#include <cstddef>

#include "linalg/panel.hpp"

namespace residua {

/// A matrix for iterations. They magnify rounding, which differs with the rank count, and in double
/// precision it stays out of sight.
using Precise = Panel<double>;

/// A view of consecutive rows of a dense matrix.
template <class T>
struct Rows {
  Rows() = default;
  Rows(const T* first, std::size_t row_count, std::size_t column_count)
      : data(first), rows(row_count), width(column_count) {}
  Rows(const Panel<T>& panel) : Rows(panel.values.data(), panel.rows, panel.width) {}

  [[nodiscard]] std::size_t size() const { return rows * width; }
  [[nodiscard]] const T* row(std::size_t index) const { return data + index * width; }
  /// Up to `count` rows from `first` on.
  [[nodiscard]] Rows part(std::size_t first, std::size_t count) const {
    return {row(first), count < rows - first ? count : rows - first, width};
  }

  const T* data = nullptr;
  std::size_t rows = 0;
  std::size_t width = 0;
};

/// Keeps the panel's memory if that is enough, and leaves the values unset. Returns the first.
template <class T>
T* reshape(Panel<T>& panel, std::size_t rows, std::size_t width) {
  panel.rows = rows;
  panel.width = width;
  panel.values.resize(rows * width);
  return panel.values.data();
}

enum class Transpose { neither, left, right };

/// out = factor left right + kept out, by the BLAS. With `kept` at 0, `out` may be unset.
template <class T>
void multiply(Rows<T> left, Rows<T> right, Transpose transpose, T* out, T factor = 1, T kept = 0);

/// Adds the inner products of the rows with one another to a triangle of the square matrix `out`: the lower
/// one, if it is stored by columns.
template <class T>
void add_inner_products(Rows<T> rows, T* out);

}  // namespace residua
