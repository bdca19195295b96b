#pragma once

#include <utility>

#include "linalg/small_matrix.hpp"

namespace residua {

/// The Ritz pairs of a Krylov decomposition p(B) V = [V R] H, largest first. They come from H's lower
/// triangle: the upper one also records the rounding that orthogonalisation removed, which would keep
/// residuals from falling.
struct RitzPairs {
  SmallVector values;
  SmallMatrix vectors;    ///< In the coordinates of V.
  SmallMatrix residuals;  ///< In the coordinates of R.

  RitzPairs() = default;
  explicit RitzPairs(const SmallMatrix& projected) {
    SmallEigenpairs pairs = symmetric_eigenpairs(projected.topRows(projected.cols()));
    values = std::move(pairs.values);
    vectors = std::move(pairs.vectors);
    residuals = projected.bottomRows(projected.rows() - projected.cols()) * vectors;
  }

  [[nodiscard]] Eigen::Index size() const { return values.size(); }
  [[nodiscard]] Eigen::Index last() const { return values.size() - 1; }
  [[nodiscard]] Eigen::Index block() const { return residuals.rows(); }
  [[nodiscard]] double residual(Eigen::Index pair) const { return residuals.col(pair).norm(); }

  /// An estimate of where the spectrum ends below a pair near its lower end.
  [[nodiscard]] double reach_below(Eigen::Index pair) const { return values[pair] - residual(pair); }
};

}  // namespace residua
