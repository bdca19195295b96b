#pragma once

#include "links/network.hpp"
#include "nodes/aggregator.hpp"
#include "nodes/default/clues.hpp"
#include "nodes/default/directions.hpp"

namespace residua::nodes {

/// Collective. Vertices whose features would suit any other place in the graph better than their own. What
/// the surroundings say of each column is learnt from the graph, so a column that ignores the edges counts
/// for nothing. A `reproduction` of the feature matrix, if not null, is one more thing to predict them from.
FeatureEvidence test_mismatch(const links::Network& network, Aggregator& neighbours,
                              const NormalScores& scores, const Directions& directions,
                              const Matrix* reproduction);

}  // namespace residua::nodes
