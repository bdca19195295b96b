#pragma once

#include <cstdint>

#include "core/random.hpp"
#include "graph/graph.hpp"

namespace residua {

/// Two vertices of one role whose features are close.
struct Lookalike {
  VertexId vertex;
  VertexId other;
  double squared_distance;
};

/// Collective. Gives each vertex a random point in the unit cube, the same for both its roles in a directed
/// graph, and lists for each of this rank's vertices the others within `radius`, ascending by both ids. Ranks
/// search slabs of the cube through a grid of cells, so the time follows the vertices and the pairs found.
Buffer<Lookalike> find_lookalikes(const Graph& graph, RandomKey key, double radius);

}  // namespace residua
