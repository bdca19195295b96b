#pragma once

#include <cmath>
#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "core/communicator.hpp"
#include "core/span.hpp"

namespace residua::learning {

/// Views of equally long columns.
using Columns = std::vector<Span<const float>>;

inline double probability_of(double log_odds) { return 1 / (1 + std::exp(-log_odds)); }

/// What standardises a column.
struct Scale {
  double mean = 0;
  double factor = 0;  ///< One over the standard deviation; 0 for a constant column.

  [[nodiscard]] float operator()(float value) const {
    return (value - static_cast<float>(mean)) * static_cast<float>(factor);
  }
};

Scale scale_of(Span<const float> column);

/// Log-odds that are linear in some columns.
struct Logistic {
  double intercept = 0;
  std::vector<double> weights;  ///< One for each column, in the column's own unit.

  [[nodiscard]] Buffer<double> log_odds(const Columns& columns, Share rows) const;
};

struct LogisticOptions {
  /// By row, if there are any: added to the model's log-odds.
  Span<const float> offsets = {};
  /// It may have fewer weights than there are columns.
  const Logistic* start = nullptr;
  /// By row, if there are any: whether the fit leaves it out.
  Span<const std::uint8_t> left_out = {};
  /// The precision of a normal prior on each weight of a standardised column, which keeps it finite where
  /// columns repeat or separate the classes.
  double ridge = 1;
};

struct LogisticFit {
  Logistic model;             ///< For all pairs: the offsets are no part of it.
  double log_likelihood = 0;  ///< Of the examples, without the penalty.
};

/// Collective. Newton's method, each step of which costs rows times columns squared. All ranks pass the same
/// rows and share the work, and the fit is the same on any number of them.
LogisticFit fit_logistic(const Communicator& comm, const Columns& columns, Span<const std::uint8_t> links,
                         const LogisticOptions& options = {});

}  // namespace residua::learning
