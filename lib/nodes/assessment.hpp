#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <vector>

#include "nodes/aggregator.hpp"
#include "nodes/features.hpp"
#include "subgraphs/detect.hpp"

namespace residua::nodes {

enum class Kind : std::uint8_t {
  feature,    ///< Its features are unusual wherever it is.
  structure,  ///< Its edges are, whatever its features.
  mismatch,   ///< Its features do not suit its place in the graph.
};
inline constexpr std::array<std::string_view, 3> kKindNames = {"feature", "structure", "mismatch"};

/// A feature that is not as expected. For a category, both numbers are indices of labels. For a flag, the
/// expectation lies between its two values.
struct Difference {
  std::uint32_t feature;  ///< An index into `Features::columns`.
  double value;
  double expected;
};

/// What is said of one vertex. Only the default detector says more than the score and the p-value.
struct Verdict {
  VertexId vertex = 0;
  double score = 0;    ///< Finite, and higher for a more anomalous vertex. The default's is -log10 of:
  double p_value = 1;  ///< About the share of ordinary vertices that score so high.

  Kind kind = Kind::structure;
  std::uint8_t differing = 0;  ///< How many of `differences` are set, largest first; none for `structure`.
  std::array<float, kKindNames.size()> kind_scores = {};  ///< -log10 of the p-value of each kind alone.
  /// If a dense set is the reason for `structure`: its place among the subgraph detector's, from 1.
  std::uint32_t set = 0;
  std::uint32_t degree = 0;
  std::uint32_t stray_edges = 0;  ///< Those in no triangle.
  std::array<Difference, 3> differences = {};

  /// Most anomalous first.
  friend bool operator<(const Verdict& a, const Verdict& b) {
    return a.score != b.score ? a.score > b.score : a.vertex < b.vertex;
  }
};

/// What the default detector works on. The graph is undirected or bipartite, and there may be no features.
struct Subject {
  const Graph& graph;
  Aggregator& neighbours;
  const Features& features;
  const std::vector<AnomalousSet>& sets;  ///< From the subgraph detector.
  const Matrix* reproduction = nullptr;   ///< Of `feature_matrix(graph, features)`, if one was asked for.
  std::uint64_t seed = 1;
  Progress progress = {};
};

/// Collective. The default detector's verdict on each owned vertex. docs/nodes.md describes the method.
Buffer<Verdict> assess(const Subject& subject);

/// Collective. Another detector's scores, rounded, whose p-values are their ranks.
Buffer<Verdict> assess_scores(const Graph& graph, Buffer<double> scores);

}  // namespace residua::nodes
