#pragma once

#include <cstdint>
#include <optional>

#include "graph/halo.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

/// Collective. The groups are as `DetectOptions::exclude` has them. The vertices and their local ids stay.
Graph without_edges_inside(const Graph& graph, const std::vector<std::vector<VertexId>>& groups);

/// Collective. The expectation with the same groups that matches the strengths and the weight between groups.
Expectation refit(const Graph& graph, const Expectation& earlier);

/// The caller's graph as the detector reads it. Every form has the caller's vertices and local ids, and a
/// graph with no weights to rank and nothing to exclude is not copied.
class SearchedGraph {
 public:
  /// Collective. Refers to the graph and the expectation.
  SearchedGraph(const Graph& graph, const Expectation& expectation, const DetectOptions& options);

  /// Without excluded edges, with the caller's weights.
  [[nodiscard]] const Graph& kept() const { return kept_ ? *kept_ : graph_; }

  /// Without excluded edges. Its weights, if any, are levels from 0 to `levels()`.
  [[nodiscard]] const Graph& scored() const { return levelled_ ? *levelled_ : kept(); }
  [[nodiscard]] std::uint32_t levels() const;

  /// Without excluded edges or weights.
  [[nodiscard]] const Graph& pattern() const { return unweighted_ ? *unweighted_ : kept(); }

  /// Of the pattern. For a weighted graph it is the degree model within the caller's groups.
  [[nodiscard]] const Expectation& expectation() const { return refitted_ ? *refitted_ : expectation_; }

  /// By local id: the degrees that `expectation()` was fitted to.
  [[nodiscard]] Span<const std::uint32_t> degree() const { return degree_; }

  /// The same, with both roles of a directed graph's vertex together.
  [[nodiscard]] Span<const std::uint32_t> merged_degree() const {
    return graph_.kind == GraphKind::directed ? merged_degree_ : degree_;
  }

 private:
  void count_degrees(const Graph& graph, const Halo& halo);

  const Graph& graph_;
  const Expectation& expectation_;
  std::optional<Graph> kept_;
  std::optional<Graph> unweighted_;
  std::optional<Graph> levelled_;
  std::optional<Expectation> refitted_;
  Buffer<std::uint32_t> degree_;
  Buffer<std::uint32_t> merged_degree_;
};

}  // namespace residua
