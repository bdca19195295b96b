#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/generate/generate.hpp"
#include "pipeline/nodes.hpp"
#include "study/node_labels.hpp"

namespace residua {

struct NodeStudySettings {
  NodeStudySettings() { generator.family = GraphFamily::thanksgiving; }

  GraphFiles files;    ///< Without paths, each seed draws a graph from `generator`.
  std::string labels;  ///< A table with the graph's labels. Without it they are among the attributes.
  std::string label;   ///< Their column; by default the table's only one, or "anomaly".
  LabelPart part = LabelPart::all;

  GeneratorOptions generator;
  // The two sweeps over generated graphs. They use the first of the detectors.
  std::vector<double> separations = {0, 0.5, 1, 2, 4};
  std::vector<double> crossings = {0, 0.25, 0.5, 0.75, 1};

  NodeSettings scoring;              ///< Its detector, reproduction and seed are replaced.
  std::vector<std::string> reduced;  ///< A second set of features to try, if any.
  std::vector<std::string> detectors = {"ocsvm", "meg", "madan", "paican"};
  std::vector<std::string> reproducers = {"none", "hide", "mask"};
  std::uint32_t seeds = 5;  ///< They count up from the job's.
};

/// What one detector does after one reproduction, as areas under the ROC curve.
struct MethodFigures {
  std::string detector;
  std::string reproduce;
  std::vector<double> by_seed;
  Interval over_seeds;
  /// The seeds' mean of the interval that a single ranking has because the labelled vertices are few.
  Interval over_labels;
  Interval gain;  ///< Over the detector alone, seed by seed; NaN if that was not run, or is this.
};

struct SweepPoint {
  double value = 0;
  std::vector<MethodFigures> methods;
};

/// The same on every rank. Methods are listed by detector, and within that by reproduction.
struct NodeStudy {
  std::string origin;  ///< Empty for generated graphs.
  ThanksgivingOptions thanksgiving;
  std::uint64_t judged = 0;
  std::uint64_t anomalies = 0;
  std::uint32_t seeds = 0;
  std::vector<MethodFigures> original;
  std::vector<MethodFigures> reduced;
  std::vector<SweepPoint> separations;
  std::vector<SweepPoint> crossings;
};

/// The job of `study nodes`. Labels only judge the scores: no method sees them.
NodeStudy run_node_study(Job& job, const NodeStudySettings& settings = {});

}  // namespace residua
