#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/communicator.hpp"
#include "linalg/dense/rows.hpp"

namespace residua::nodes {

/// A ridge regression of each column of a panel on the same column of a few others, with normal errors. The
/// columns should have a variance of about 1 on average.
class ColumnFits {
 public:
  static constexpr std::size_t kMostPredictors = 3;

  /// Collective. `counted` has a flag for each entry of `own`. Refers to the panels.
  ColumnFits(const Communicator& comm, const Precise& own, std::vector<const Precise*> predictors,
             Span<const std::uint8_t> counted);

  [[nodiscard]] double expected(std::size_t row, std::size_t column) const {
    const Fit& fit = fits_[column];
    double value = fit.intercept;
    for (std::size_t index = 0; index < predictors_.size(); ++index)
      value += fit.slopes[index] * predictors_[index]->row(row)[column];
    return value;
  }

  /// The log of how much likelier the entry is for any vertex than for one of which `expected` is expected.
  [[nodiscard]] double log_ratio(std::size_t row, std::size_t column, double expected) const {
    const Fit& fit = fits_[column];
    const double error = own_.row(row)[column] - expected;
    const double offset = own_.row(row)[column] - fit.mean;
    return (fit.error_precision * error * error - fit.precision * offset * offset - fit.log_gain) / 2;
  }

 private:
  struct Fit {
    std::array<double, kMostPredictors> slopes;
    double intercept;
    double mean;
    double precision;
    double error_precision;
    double log_gain;  ///< Of the second precision over the first.
  };

  /// `sums` is of the products of 1, the entry and its predictors with each other.
  void add_products(Share rows, std::size_t column, Span<const std::uint8_t> counted, double* sums) const;
  static Fit fit_column(const double* sums);

  const Precise& own_;
  std::vector<const Precise*> predictors_;
  std::vector<Fit> fits_;
};

}  // namespace residua::nodes
