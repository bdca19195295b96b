#pragma once

#include <string>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// The one set that a classical method for dense subgraphs returns. It knows of no model and has no p-value.
struct DenseSet {
  double value = 0;          ///< What the method maximises; the same on every rank.
  Buffer<VertexId> members;  ///< Those that this rank owns, with their roles. They can be most of the graph.
};

/// - "peeling": Charikar's greedy search for the most edge weight per vertex.
/// - "fraudar": the same with an edge's weight over ln(5 + its target's degree), after Hooi et al. An
///   undirected edge takes the mean of that for its two ends.
/// - "max-core": the k-core of the largest k.
/// - "max-truss": the k-truss of the largest k, in which every edge is in k - 2 triangles. It ignores
///   directions. Neither of these two uses weights.
std::vector<std::string> baseline_names();

/// Collective. The result does not depend on the ranks. An unknown name is a SharedError.
DenseSet run_baseline(const Graph& graph, const std::string& name);

}  // namespace residua
