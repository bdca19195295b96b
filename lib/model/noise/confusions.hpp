#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// An observation that takes u for v has the edge (v, w) where the others have (u, w). The union then joins
/// the same neighbours to both, a dense block that is in no observation. What tells it from a real one is
/// that no observation has both edges.
struct Confusions {
  /// An end of an edge that belongs to another vertex.
  struct Move {
    VertexId first;  ///< The edge's leading end.
    VertexId second;
    bool at_first;
    VertexId to;
  };

  std::uint64_t pairs = 0;  ///< Of vertices that were taken for each other, on all ranks.
  Buffer<Move> moves;       ///< Of the edges that this rank leads, sorted.
};

/// Beyond this many observations, none are looked for.
inline constexpr std::size_t kMostReconciled = 64;

/// Collective. `all` is the union of the observations, `disagreement` is as in `Fusion`, and `trusted` says
/// which observations are known to confuse no vertices. Of two edges that exclude each other, that of a
/// trusted one stays, or else the one that more have, or that of the busier vertex. Time grows with the
/// edges, whatever the degrees.
Confusions find_confusions(const Graph& all, const std::vector<Graph>& observations,
                           const std::vector<bool>& trusted, double disagreement);

/// Collective. The observation with those ends moved.
Graph without_confusions(const Graph& observation, const Confusions& confusions);

}  // namespace residua
