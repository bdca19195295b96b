#pragma once

#include <cstdint>

#include "partition/methods.hpp"

namespace residua {

/// Vertices move in so many batches. With fewer, so many answer the same prices at once that the loads swing.
inline constexpr std::size_t kMoveBatches = 32;

/// How far the greedy moves may stray from the partition they are given.
enum class Effort {
  from_scratch,  ///< It is random.
  polish,        ///< It is good, but was made for another objective or for a sample.
  repair,        ///< It was made for a graph that has since changed a little.
  place,         ///< A few vertices have yet to find their neighbours.
};

/// Collective. Moves vertices between the rows and the columns of `options.grid` so as to lower the volume of
/// a product, and brings nonzeros and vector entries within `options.imbalance` where the graph allows it.
/// If `movable` is given, by owned vertex, only the vertices it marks move.
///
/// The result is the same on every rank count. Memory grows with the local edges, and by a byte for each
/// owned vertex and each row and column of the grid.
void refine_parts(const Graph& graph, const PartitionOptions& options, Effort effort, Parts& parts,
                  const Buffer<std::uint8_t>* movable = nullptr);

}  // namespace residua
