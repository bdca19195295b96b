#pragma once

#include <array>
#include <vector>

#include "learning/logistic.hpp"
#include "learning/table.hpp"
#include "linalg/panel.hpp"

namespace residua::learning {

/// Some of the examples, with each class thinned evenly.
struct Subsample {
  /// At most `most` rows. Where they allow it, half are links, which say the most.
  Subsample(const Examples& examples, std::size_t most);

  std::vector<std::size_t> rows;
  links::Pairs pairs;
  double offset = 0;  ///< What the thinning adds to the log-odds.
};

/// What a logistic regression leaves unexplained on some of its examples.
class Residuals {
 public:
  /// Estimates, without a fit, of twice the gain in log-likelihood from one more column.
  struct Promise {
    double plain = 0;
    /// No more than `plain`. It allows for the likeness of the pairs that share a vertex, so that one busy
    /// vertex cannot make a case for whatever happens to be true of it.
    double robust = 0;
  };

  Residuals(const Examples& examples, const Columns& columns, const Logistic& model, const Subsample& sample);

  /// Collective. The score test, for each column of values on those rows.
  [[nodiscard]] std::vector<Promise> promises(const Communicator& comm, const Columns& candidates) const;

  /// The outcome less its probability.
  [[nodiscard]] double miss(std::size_t row) const { return rows_[row].miss; }

 private:
  struct Row {
    double miss;
    double deviation;  ///< Of the outcome.
    std::array<LocalId, 2> ends;
  };

  /// `fresh` is what the basis does not span of a candidate whose square is `size`.
  [[nodiscard]] Promise promise(Span<const double> fresh, double size) const;

  std::vector<Row> rows_;
  std::size_t vertices_ = 0;
  /// The model's columns, standardised, and the constant, with each value times its row's deviation.
  Panel<double> basis_;
  std::vector<double> inverse_;  ///< Of their inner products.
};

}  // namespace residua::learning
