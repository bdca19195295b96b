#pragma once

#include <vector>

#include "nodes/default/curve.hpp"
#include "nodes/feature_matrix.hpp"

namespace residua::nodes {

/// Features on one scale, whatever their units and tails.
///
/// A value's normal score is the standard normal quantile of its midrank. A flag or an indicator gets just
/// that, so its square grows with the logarithm of its rarity. A number gets the mean of that and its
/// z-score, so that a gross outlier stays one without flattening the rest. The z-score is held to what the
/// column's `Tail` makes of the value, since every skewed column has huge ones.
struct NormalScores {
  const Features& features;
  FeatureMatrix matrix;       ///< Its values are the scores, centred; 0 where missing.
  std::vector<Curve> curves;  ///< For each column, from a value to its score.

  [[nodiscard]] const Feature& feature_of(std::size_t column) const {
    return features.columns[matrix.columns[column].feature];
  }
  [[nodiscard]] bool is_category(std::size_t column) const {
    return feature_of(column).kind == FeatureKind::category;
  }
  /// The first column of each category.
  [[nodiscard]] std::vector<std::size_t> category_columns() const;
};

/// Collective. Refers to `features`.
NormalScores normal_scores(const Graph& graph, const Features& features);

}  // namespace residua::nodes
