#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "core/span.hpp"

namespace residua::learning {

/// Views of equally long columns.
using Columns = std::vector<Span<const float>>;

inline double probability_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// Log-odds that are linear in some columns.
struct Logistic {
  double intercept = 0;
  std::vector<double> weights;  ///< One for each column, in the column's own unit.

  [[nodiscard]] Buffer<double> log_odds(const Columns& columns, std::size_t rows) const;
};

struct LogisticFit {
  Logistic model;             ///< For all pairs: the offsets are no part of it.
  double log_likelihood = 0;  ///< Of the examples, without the penalty.
};

/// Newton's method, on this rank's rows alone. A row's log-odds are the model's plus its entry of `offsets`,
/// if there are any. `ridge` is the precision of a normal prior on each weight of a standardised column,
/// which keeps it finite where columns repeat or separate the classes. A `start` may have fewer weights than
/// there are columns. Each step costs rows times columns squared.
LogisticFit fit_logistic(const Columns& columns, Span<const std::uint8_t> links,
                         Span<const float> offsets = {}, double ridge = 1, const Logistic* start = nullptr);

}  // namespace residua::learning
