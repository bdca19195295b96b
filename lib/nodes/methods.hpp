#pragma once

#include <string>
#include <vector>

#include "nodes/aggregator.hpp"
#include "nodes/feature_matrix.hpp"
#include "nodes/options.hpp"

namespace residua::nodes {

/// What a method works on. The graph is undirected or bipartite, and the matrix has at least one column.
struct Problem {
  const Graph& graph;
  Aggregator& neighbours;
  const FeatureMatrix& features;
  const Options& options;
};

/// Collective. What each entry of `features.values` should be, judging by everything but itself.
using Reproducer = Matrix (*)(const Problem& problem);

/// Collective. A finite score for each owned vertex, higher for a more anomalous one. `reproduction` is null
/// if none was asked for.
using Detector = Buffer<double> (*)(const Problem& problem, const Matrix* reproduction);

/// The first is "none".
std::vector<std::string> reproducer_names();
/// The first is "default".
std::vector<std::string> detector_names();

/// These throw a SharedError for an unknown name. They give null for "none", and for "default", which needs
/// more than a `Problem` and says more than a score.
Reproducer find_reproducer(const std::string& name);
Detector find_detector(const std::string& name);

}  // namespace residua::nodes
