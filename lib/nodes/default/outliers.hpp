#pragma once

#include "nodes/default/clues.hpp"
#include "nodes/default/directions.hpp"

namespace residua::nodes {

/// Collective. Anomalies in the features alone: values that are extreme or rare, or that do not go together.
FeatureEvidence test_features(const Graph& graph, const NormalScores& scores, const Directions& directions);

}  // namespace residua::nodes
