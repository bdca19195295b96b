#pragma once

#include <cstddef>
#include <vector>

#include "model/glm/glm_design.hpp"

namespace residua {

/// The Poisson regression of strengths on a design, with an intercept for each group. A row's expected
/// strength is its group's volume times its share of the group's sum of exp(x'b).
struct Regression {
  std::vector<double> coefficients;  ///< Of the design's columns as they stand.
  std::vector<bool> aliased;  ///< Terms that the groups and earlier terms determine. Their coefficient is 0.
  std::vector<double> log_sums;  ///< For each group, the logarithm of the sum of exp(x'b).
  std::vector<double> means;     ///< For each group, the mean of each term, weighted by expected strength.
  std::vector<double> root;      ///< Terms by terms, column by column: R'R is the coefficients' covariance.
  Buffer<double> expected;       ///< By row.

  /// The variance of this combination of the coefficients.
  [[nodiscard]] double variance(const std::vector<double>& combination) const;
  [[nodiscard]] double variance(std::size_t term) const;
};

/// Collective. Newton's method; each step is one pass over the rows and touches no edge.
Regression regress_strengths(const Communicator& comm, const Design& design);

}  // namespace residua
