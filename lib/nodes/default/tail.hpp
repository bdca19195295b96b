#pragma once

#include <vector>

namespace residua::nodes {

/// One side of a column, as Tukey's g-distribution: a value with the normal score s lies in proportion to
/// exp(g s) - 1 from the median. That is a normal's side for g = 0, and otherwise a lognormal's. It is fitted
/// at the scores 1 and 2, so outliers do not move it unless they are a twentieth of the side.
class Tail {
 public:
  enum class Side { low, high };

  /// The sample ascends. Values that equal its median belong to neither side.
  Tail(const std::vector<double>& sample, Side side);

  /// The size of a value's normal score; infinite if the sample has nothing on this side.
  [[nodiscard]] double score_of(double value) const;

 private:
  [[nodiscard]] double length_of(double value) const;

  double median_;
  Side side_;
  double far_ = 0;     ///< The length at the score 2.
  double growth_ = 1;  ///< exp(g)
};

}  // namespace residua::nodes
