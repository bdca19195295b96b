#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// The edges of the triangles that one rank answers for. An edge belongs to its lower end, by degree and then
/// id, and a triangle to its lowest corner. So a rank needs its own edges, and copies of those that join two
/// of their upper ends.
struct TrussEdges {
  struct Edge {
    LocalId low, high;  ///< Positions in `ids`.
  };
  struct Address {
    std::uint32_t rank;
    LocalId edge;
  };
  struct Copy {
    LocalId edge;
    Address place;
  };

  /// Collective.
  explicit TrussEdges(const Graph& graph);

  Buffer<VertexId> ids;
  Buffer<Edge> edges;  ///< This rank's own, then the copies.
  LocalId owned = 0;
  Buffer<Address> originals;  ///< Of each copy held here.
  Buffer<Copy> copies;        ///< Of this rank's edges elsewhere, ascending by edge.
};

}  // namespace residua
