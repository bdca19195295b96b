#pragma once

#include <optional>
#include <vector>

#include "learning/search/residuals.hpp"

namespace residua::learning {

/// A logistic regression on the columns of some examples, to which candidates are added while that lowers its
/// BIC. All ranks hold the same, and all that fits or tests is collective.
class Stepwise {
 public:
  Stepwise(const Communicator& comm, const Examples& examples);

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
  [[nodiscard]] LogisticFit fit_from(const Columns& columns, const Logistic* start) const;
  [[nodiscard]] LogisticFit fit_without(std::size_t place) const;
  void take(std::vector<std::size_t> chosen, LogisticFit fit);
  bool add_best(const std::vector<double>& prices);

  Communicator comm_;
  const Examples& examples_;
  Subsample all_;
  std::vector<Buffer<float>> candidates_;
  std::vector<std::size_t> chosen_;
  std::vector<std::size_t> used_;  ///< Chosen now or once, and not offered again.
  LogisticFit fit_;

  // Of that fit, on all the examples, once they are needed.
  std::optional<Residuals> left_;
  std::vector<Residuals::Promise> promises_;  ///< Of the first candidates.
};

}  // namespace residua::learning
