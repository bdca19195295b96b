#pragma once

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "nodes/assessment.hpp"
#include "nodes/methods.hpp"
#include "pipeline/input.hpp"

namespace residua {

struct NodeSettings {
  nodes::Options method;
  nodes::FeatureOptions features;
  double level = 0.01;  ///< A vertex is flagged when its p-value is at most this.
  std::string exclude;  ///< A file of known groups, as for `detect`.
};

/// A graph and its features, made ready once for any number of methods. All but the accessors are collective.
class NodeScorer {
 public:
  /// Takes the edges and attributes out of `rows`, and refers to it and the job. A directed graph loses its
  /// directions.
  NodeScorer(Job& job, InputRows& rows, const NodeSettings& settings = {});

  [[nodiscard]] const Graph& graph() const { return graph_; }
  [[nodiscard]] const nodes::Features& features() const { return features_; }

  /// The subgraph detector's sets, best first. It runs once.
  const std::vector<AnomalousSet>& sets();

  /// By owned vertex. The options' seed and display are used as they are.
  Buffer<nodes::Verdict> verdicts(const nodes::Options& options);
  /// The same for each of several detectors in place of the options' own. They share one reproduction.
  void compare(const nodes::Options& options, const std::vector<std::string>& detectors,
               const std::function<void(Buffer<nodes::Verdict>)>& take);

  /// The features without their values. Nothing can be scored afterwards.
  nodes::Features take_features();

 private:
  Job& job_;
  const InputRows& rows_;
  DetectOptions search_;
  std::vector<std::string> dates_;  ///< The attributes that are.
  Graph graph_;
  nodes::Features features_;
  std::shared_ptr<const SparseMatrix> matrix_;
  std::optional<std::vector<AnomalousSet>> sets_;
};

/// All but `ranking` and `names` is the same on every rank.
struct NodeResult {
  /// This rank's vertices, most anomalous first. `for_each_round` goes through all ranks' in order.
  Buffer<nodes::Verdict> ranking;
  VertexNames names;
  nodes::Features features;        ///< Without their values.
  std::vector<AnomalousSet> sets;  ///< Those that verdicts refer to.

  std::string detector;
  std::string reproduce;
  bool explained = false;  ///< Whether verdicts have more than a score and a p-value.
  GraphKind kind = GraphKind::undirected;
  GraphCounts counts;
  double level = 0;
  std::uint64_t flagged = 0;
  std::array<std::uint64_t, nodes::kKindNames.size()> flagged_by_kind = {};
  std::optional<double>
      threshold;  ///< The score that flags a vertex; for other detectors, the least flagged.
};

/// The job of `nodes`: every vertex, ranked by how anomalous its features and edges are.
NodeResult run_nodes(Job& job, InputRows rows, const NodeSettings& settings = {});

}  // namespace residua
