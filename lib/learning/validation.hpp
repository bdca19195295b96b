#pragma once

#include <string>
#include <vector>

#include "learning/sampling.hpp"

namespace residua::learning {

/// How held-out predictions fare. Each example counts for all the candidates that it stands for.
struct Validation {
  /// The candidates whose probabilities lie between two powers of ten.
  struct Band {
    double least = 0;
    double pairs = 0;
    double expected = 0;  ///< The sum of their probabilities.
    double linked = 0;
  };

  double auc = 0;
  /// The mean of the shares of links and of other pairs that are told right, where a pair is taken for a link
  /// if its probability is above the share of all that link.
  double balanced_accuracy = 0;
  std::vector<Band> bands;           ///< Ascending.
  std::vector<double> feature_aucs;  ///< Of each of the features alone.
};

/// Collective. All ranks pass the same, and get the same.
Validation validate(const Communicator& comm, const Examples& examples, const Sampling& rates,
                    Span<const double> log_odds, const std::vector<std::string>& features);

}  // namespace residua::learning
