#pragma once

#include <vector>

#include "nodes/methods.hpp"

// The vertices as points in space, which is how the detectors take them.
namespace residua::nodes {

/// The features, with any reproduction as the options say. A missing entry's residual is 0.
Matrix augmented(const Problem& problem, const Matrix* reproduction);

struct ColumnSummary {
  double mean = 0;
  double deviation = 0;
  double range = 0;
};

/// Collective.
std::vector<ColumnSummary> summarise_columns(const Communicator& comm, const Matrix& points);

/// Rows of random vertices in a random order. It is the same on every rank, and on any number of them.
struct Sample {
  std::vector<VertexId> ids;
  Matrix points;
  bool whole = false;  ///< Whether it has every vertex.
};

/// Collective. All the vertices if there are at most `size`, and otherwise about that many.
Sample sample_points(const Graph& graph, const Matrix& points, std::size_t size, RandomKey key);

}  // namespace residua::nodes
