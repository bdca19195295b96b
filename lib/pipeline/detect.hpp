#pragma once

#include <string>
#include <vector>

#include "pipeline/input.hpp"
#include "pipeline/set_sketch.hpp"
#include "pipeline/spectral_sketch.hpp"
#include "pipeline/statistics.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

struct DetectSettings {
  DetectOptions search;
  ModelOptions model;
  StatisticSettings statistic;
  std::string exclude;  ///< A file of known groups, which join those of `search`.

  // Files to write, if named, for the `exported_sets` best sets; 0 is all.
  std::string export_rows;
  std::string export_graphml;
  std::size_t exported_sets = 0;
};

/// The same on every rank.
struct DetectResult {
  Detection detection;
  std::vector<std::vector<std::string>> members;  ///< For each set, the names of its `vertices`.
  double level = 0;
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  GraphCounts counts;
  ModelSummary model;
  StatisticSummary statistic;

  // If the job wants sketches.
  std::vector<SetSketch> sketches = {};  ///< Of the best sets.
  SpectralSketch spectrum = {};
};

/// Refuses settings that cannot work with these rows, prepares the rows for the model, and returns the
/// options of the search, with the job's seed and display and the groups to exclude.
DetectOptions prepare_detection(Job& job, InputRows& rows, const DetectSettings& settings);

/// The main job: the vertex sets that hold more edges than the model explains, best first.
DetectResult run_detect(Job& job, InputRows rows, const DetectSettings& settings = {});

}  // namespace residua
