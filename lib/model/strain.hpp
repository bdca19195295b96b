#pragma once

#include "model/expectation.hpp"
#include "model/summary.hpp"

namespace residua {

/// Collective. Counts pairs from a histogram of each group's factors, so a pair whose rate is within a few
/// percent of the limit may fall on either side. With weights, a rate is the expected weight over the mean
/// edge's.
Strain measure_strain(const Graph& graph, const Expectation& model);

}  // namespace residua
