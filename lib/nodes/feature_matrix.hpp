#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "nodes/features.hpp"
#include "nodes/matrix.hpp"

namespace residua::nodes {

/// What a column of a `FeatureMatrix` stands for. The same on every rank.
struct MatrixColumn {
  std::size_t feature = 0;  ///< An index into `Features::columns`. A feature's columns are side by side.
  bool binary = false;      ///< Whether it has two values. The greater one is then the positive one.
  /// The attribute's own value, or a label's indicator, is `mean + deviation * entry`.
  double mean = 0;
  double deviation = 1;
};

/// Features as numbers for dense algebra.
struct FeatureMatrix {
  /// A category has an indicator for each of its commonest labels, and in the last column for all the rest.
  static constexpr std::size_t kMostCategoryColumns = 16;

  std::vector<MatrixColumn> columns;
  Matrix values;                ///< The known entries of a column have mean 0 and variance 1. The rest are 0.
  Panel<std::uint8_t> missing;  ///< Shaped as `values`, or of width 0 if no rank misses any.

  [[nodiscard]] bool is_known(std::size_t row, std::size_t column) const {
    return missing.width == 0 || missing.row(row)[column] == 0;
  }
};

/// Collective. No value overflows, however large the attributes are.
FeatureMatrix feature_matrix(const Graph& graph, const Features& features);

}  // namespace residua::nodes
