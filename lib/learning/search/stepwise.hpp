#pragma once

#include <array>
#include <vector>

#include "learning/logistic.hpp"
#include "learning/table.hpp"

namespace residua::learning {

/// Some of the examples, with each class thinned evenly.
struct Subsample {
  /// At most `most` rows. Where they allow it, half are links, which say the most.
  Subsample(const Examples& examples, std::size_t most);

  std::vector<std::size_t> rows;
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

  /// The score test, for a value on each of those rows.
  [[nodiscard]] Promise promise(Span<const float> values) const;

  /// The outcome less its probability.
  [[nodiscard]] double miss(std::size_t row) const { return rows_[row].miss; }

 private:
  struct Row {
    double miss;
    double deviation;  ///< Of the outcome.
    std::array<LocalId, 2> ends;
  };

  std::vector<Row> rows_;
  std::size_t vertices_ = 0;
  /// Orthonormal columns that span the constant and the model's columns, each row times its deviation.
  Buffer<double> basis_;
};

/// A logistic regression on the columns of some examples, to which candidates are added while that lowers its
/// BIC. Nothing here is collective.
class Stepwise {
 public:
  explicit Stepwise(const Examples& examples);

  /// Candidates are numbered as they come.
  void offer(Buffer<float> values) { candidates_.push_back(std::move(values)); }

  /// Adds the best candidate, and drops those that it makes needless, until none lowers the criterion.
  /// `prices` has what each candidate adds to it. Returns whether the model changed.
  bool select(const std::vector<double>& prices);

  [[nodiscard]] const std::vector<std::size_t>& chosen() const { return chosen_; }
  [[nodiscard]] const LogisticFit& fit() const { return fit_; }
  [[nodiscard]] Residuals residuals(const Subsample& sample) const;

  /// How far twice the log-likelihood would fall without the chosen candidate at this place.
  [[nodiscard]] double worth(std::size_t place) const;

 private:
  [[nodiscard]] Columns columns_with(const std::vector<std::size_t>& chosen) const;
  [[nodiscard]] LogisticFit fit_without(std::size_t place) const;
  bool add_best(const std::vector<double>& prices);

  const Examples& examples_;
  Subsample all_;
  std::vector<Buffer<float>> candidates_;
  std::vector<std::size_t> chosen_;
  std::vector<std::size_t> used_;  ///< Chosen now or once, and not offered again.
  LogisticFit fit_;
};

}  // namespace residua::learning
