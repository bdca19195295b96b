#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "core/progress.hpp"
#include "graph/graph.hpp"
#include "linalg/eigensolver.hpp"
#include "model/expectation.hpp"

namespace residua {

/// The same on every rank.
struct DetectOptions {
  double level = 0.05;           ///< A set is significant when its p-value is at most this.
  std::size_t max_sets = 0;      ///< The most sets to return; 0 for all.
  std::size_t max_size = 1024;   ///< The most members that a set may have, at least 3.
  std::size_t eigenvectors = 0;  ///< How many seed the search; 0 chooses.
  double tolerance = 0;          ///< Their relative residual; 0 chooses.
  std::uint64_t seed = 1;

  /// Groups that are already known. Edges inside one of them are not evidence. If any id of a group has
  /// `kTargetBit`, each stands for that one role; otherwise for both.
  std::vector<std::vector<VertexId>> exclude;

  /// A small graph is searched more thoroughly than a large one. One that was cut from a larger graph can be
  /// held to the effort for that, by giving its edges here.
  std::uint64_t edges_of_whole = 0;

  Progress progress;
};

struct AnomalousSet {
  /// Ascending. In a directed or bipartite graph the targets carry `kTargetBit`, and a directed graph's
  /// vertex may be here in both roles.
  std::vector<VertexId> vertices;
  double p_value = 1;          ///< min(1, 1 / evidence). It allows for the search over all sets.
  double log_evidence = 0;     ///< The natural logarithm of an approximate e-value.
  std::uint64_t edges = 0;     ///< Between members.
  double expected_edges = 0;   ///< Under the model.
  double weight = 0;           ///< Of those edges; their number in an unweighted graph.
  double expected_weight = 0;  ///< Under the model.
};

/// Whether more than half of its members are members of the other.
bool mostly_within(const AnomalousSet& part, const AnomalousSet& other);

struct Detection {
  bool detected = false;  ///< Whether any set is significant.
  double p_value = 1;     ///< The smallest of any set.
  /// The largest of any set, significant or not: the graph's statistic for ROC curves. It is finite.
  double log_evidence = 0;
  /// The significant sets, by evidence per member (of the larger role), best first, after any dominant one.
  /// If none is significant, the few that came nearest, if they close a cycle and hold more than the model
  /// expects.
  std::vector<AnomalousSet> sets;
};

/// Collective. `largest_eigenpairs` on the adjacency matrix of `searched`, however the caller lays it out,
/// times it or checkpoints it. That is the caller's graph with the same vertices and local ids, but without
/// excluded edges and weights. A detection calls this once, and again if a set holds most of the edges. It
/// accepts unconverged vectors.
using EigenSolver =
    std::function<Eigenpairs(const Graph& searched, const OperatorTerms& terms, const EigenOptions& options)>;

/// What a detection asks of its solver in a graph with so many edges.
EigenOptions search_request(std::uint64_t edges, const DetectOptions& options);

/// Collective. Finds the vertex sets that hold more edges than `expectation` can explain. The result is the
/// same on every rank.
Detection detect_subgraphs(const Graph& graph, const Expectation& expectation, const EigenSolver& solve,
                           const DetectOptions& options = {});

}  // namespace residua
