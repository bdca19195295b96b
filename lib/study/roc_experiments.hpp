#pragma once

#include <vector>

#include "study/roc.hpp"
#include "study/roc_trial.hpp"

namespace residua {

/// Collective. Every signal through every arm, against trials without a signal. Signal by signal. An arm that
/// sees a `constant` background as it is has one score without the signal, and so gets no curve: its outcome
/// has no points, and NaN for the area and the rates.
std::vector<RocOutcome> trace_curves(TrialPool& pool, const TrialRunner& runner, const RocPlan& plan,
                                     bool constant);

/// The trials without a signal that `trace_curves` runs.
std::uint32_t null_trials_of(const RocPlan& plan, bool constant);

/// Collective. For each arm, doubles the size until it is recovered, and then halves the gap to the last that
/// was not. Sizes are whole up to 12, and beyond that four to a doubling.
std::vector<SizeOutcome> search_sizes(TrialPool& pool, const TrialRunner& runner, const RocPlan& plan,
                                      const SizeSettings& settings);

}  // namespace residua
