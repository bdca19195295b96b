#pragma once

#include <vector>

#include "study/roc.hpp"
#include "study/roc_trial.hpp"

namespace residua {

/// Collective. Every signal through every arm, against trials without a signal. Signal by signal.
std::vector<RocOutcome> trace_curves(TrialPool& pool, const TrialRunner& runner, const RocPlan& plan);

/// Collective. For each arm, doubles the size until it is recovered, and then halves the gap to the last that
/// was not. Sizes are whole up to 12, and beyond that four to a doubling.
std::vector<SizeOutcome> search_sizes(TrialPool& pool, const TrialRunner& runner, const RocPlan& plan,
                                      const SizeSettings& settings);

}  // namespace residua
