#pragma once

#include <cstddef>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// ln 20. The search looks for the most evidence beyond this for each member, whatever level is tested later.
inline constexpr double kLogNotable = 2.995732273553991;

/// What the search maximises and sets are ranked by.
inline double merit(double log_evidence, std::size_t size) {
  const double excess = log_evidence - kLogNotable;
  return excess > 0 ? excess / static_cast<double>(size) : excess;
}

/// A vertex worth searching from.
struct Lead {
  VertexId vertex = 0;
  VertexId partner = 0;  ///< What most draws attention to it. A set that holds both explains the lead.
  VertexId family = 0;   ///< Leads that agree in this probably lead to the same set.
  float score = 0;
};

/// Where a search starts.
struct Pool {
  std::vector<VertexId> vertices;  ///< Distinct, the most promising first.
  /// If above 0, the set must hold one of this many first vertices, so that a stronger set nearby cannot draw
  /// the search away.
  std::size_t anchors = 0;
  bool is_heavy = false;  ///< Whether the vertices were chosen for the weights of their edges.
};

/// The pool of vertices that begin with a lead's vertex and its partner. A directed graph's vertices come
/// without roles, and enter in both.
inline Pool pool_in_roles(const std::vector<VertexId>& vertices, GraphKind kind) {
  if (kind != GraphKind::directed) return {vertices, 2};
  Pool pool{{}, 4};
  for (const VertexId id : vertices) pool.vertices.insert(pool.vertices.end(), {id, id | kTargetBit});
  return pool;
}

/// Where a search ends.
struct Candidate {
  std::vector<VertexId> vertices;  ///< Ascending.
  double log_evidence = 0;
};

}  // namespace residua
