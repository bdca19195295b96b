#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "links/candidates.hpp"

namespace residua::links {

/// How often scores of each size occur.
struct ScoreHistogram {
  std::vector<double> centres;  ///< Of bins that are even on a logarithmic scale; only positive scores count.
  std::vector<double> linked;   ///< The share in each of the pairs that link later.
  std::vector<double> unlinked;  ///< The same for those that do not.
};

/// How well one method's scores tell the candidates that link later from the rest. Where scores tie, each
/// figure is the mean over all ways of breaking the ties. Figures without pairs of both kinds are NaN.
struct Evaluation {
  double precision = 0;         ///< Of as many top candidates as there are new links.
  double precision_spread = 0;  ///< Its standard deviation over the ways of breaking the ties.
  double auc_all = 0;
  double auc_near = 0;  ///< Among the near pairs alone.

  /// For the near pairs, taking low scores as anomalies: the share of the real links that a threshold flags,
  /// and that of the random ones.
  std::vector<std::array<double, 2>> roc;
  ScoreHistogram histogram;  ///< Of the near pairs.

  /// For this rank's candidates, the chance of being among the top.
  Buffer<float> chances;
};

/// Collective. `scores` and `near` have an entry for each of this rank's candidates.
Evaluation evaluate_scores(const Communicator& comm, const Candidates& candidates, const Scores& scores,
                           const Buffer<std::uint8_t>& near);

/// The expected number of top candidates that two methods share, and of those that link later.
struct Overlaps {
  double predictions = 0;
  double correct = 0;
};

/// Collective. Ties are broken independently, except that an evaluation shares all its predictions with
/// itself.
Overlaps shared_predictions(const Communicator& comm, const Candidates& candidates, const Evaluation& first,
                            const Evaluation& second);

}  // namespace residua::links
