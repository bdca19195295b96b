#pragma once

#include <cstdint>

#include "partition/grid.hpp"
#include "partition/parts.hpp"

namespace residua {

/// Exact counts for one product with one vector, were each part a rank. A maximum is over the parts. Isolated
/// vertices count for nothing, as the solver leaves them out of its vectors.
struct LayoutCost {
  std::uint64_t volume = 0;      ///< Vector entries and partial sums sent, by all parts.
  std::uint64_t max_volume = 0;  ///< Sent by one part.
  std::uint64_t messages = 0;    ///< Pairs of a sender and a receiver.
  std::uint64_t max_messages = 0;
  std::uint64_t max_nonzeros = 0;
  std::uint64_t max_vertices = 0;
  std::uint64_t empty_parts = 0;  ///< Those without a vertex.
  double imbalance = 1;           ///< The largest number of nonzeros over the mean.
  double vector_imbalance = 1;    ///< The same for vertices.
};

/// Collective. One pass over the edges; the grid need not match the ranks that run.
LayoutCost layout_cost(const Graph& graph, Grid grid, const Parts& parts);

/// Collective. The mean volume of a random partition, which follows from the degrees alone.
double expected_random_volume(const Graph& graph, Grid grid);

/// Collective. The volume over that mean.
double volume_ratio(const Graph& graph, Grid grid, const LayoutCost& cost);

}  // namespace residua
