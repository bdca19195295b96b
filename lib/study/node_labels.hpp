#pragma once

#include <cstdint>
#include <string>

#include "graph/attributes.hpp"
#include "nodes/assessment.hpp"
#include "study/interval.hpp"

namespace residua {

/// Which labelled vertices are judged. The halves follow from the vertices' names alone.
enum class LabelPart { all, validation, test };

/// Which vertices are known to be anomalous. Vertices without a label are not judged.
class NodeLabels {
 public:
  /// Collective. A label is 1 or 0, true or false, or yes or no. Any other, or the lack of either kind, is a
  /// SharedError that starts with `origin`.
  NodeLabels(const Graph& graph, const VertexAttributes& table, std::size_t column, LabelPart part,
             const std::string& origin);

  [[nodiscard]] std::uint64_t anomalies() const { return anomalies_; }
  [[nodiscard]] std::uint64_t judged() const { return judged_; }

  /// Collective. The area under the ROC curve of the scores by owned vertex. Of a kind with more than 2^18
  /// vertices, a fixed sample of about that many stands for the rest.
  [[nodiscard]] Interval area(const Buffer<nodes::Verdict>& verdicts) const;

 private:
  Communicator comm_;
  std::vector<LocalId> vertices_[2];  ///< The normal ones, and the anomalies.
  std::uint64_t anomalies_ = 0;
  std::uint64_t judged_ = 0;
};

}  // namespace residua
