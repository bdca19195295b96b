#pragma once

#include <string>
#include <vector>

#include "pipeline/input.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

struct DetectSettings {
  DetectOptions search;
};

/// The same on every rank.
struct DetectResult {
  Detection detection;
  std::vector<std::vector<std::string>> members;  ///< For each set, the names of its `vertices`.
  double level = 0;
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  GraphCounts counts;
};

/// The main job: the vertex sets that hold more edges than their degrees explain, best first.
DetectResult run_detect(Job& job, InputRows rows, const DetectSettings& settings = {});

}  // namespace residua
