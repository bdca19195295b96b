#pragma once

#include <optional>

#include "study/node_study.hpp"

namespace residua {

/// A labelled graph on one team of ranks, ready for any number of methods. All but the accessor are
/// collective.
class LabelledGraph {
 public:
  /// The user's rows. The column of labels, and any attribute of its name, is no feature.
  LabelledGraph(Job& team, InputRows rows, const NodeStudySettings& settings,
                const std::vector<std::string>& features);
  /// A Thanksgiving graph.
  LabelledGraph(Job& team, const GeneratorOptions& generator, const NodeStudySettings& settings,
                const std::vector<std::string>& features);

  [[nodiscard]] const NodeLabels& labels() const { return *labels_; }

  /// The area under each detector's ROC curve. They share the one reproduction that the options name.
  std::vector<Interval> judge(const nodes::Options& options, const std::vector<std::string>& detectors);

 private:
  void prepare(const VertexAttributes& labels, const NodeStudySettings& settings,
               const std::vector<std::string>& features);

  Job& team_;
  InputRows rows_;
  std::optional<NodeScorer> scorer_;
  std::optional<NodeLabels> labels_;
};

}  // namespace residua
