#pragma once

#include <cstdint>
#include <vector>

#include "partition/moves/batches.hpp"
#include "partition/moves/load.hpp"
#include "partition/moves/net_counts.hpp"

namespace residua {

/// A member of a batch that would rather be in another cell.
struct Move {
  Batch::Member member;
  std::size_t first_net;  ///< In the batch's list.
  Cell from;
  Cell to;
};

/// All that a choice depends on. `counts` has the nets of the batch, those from other ranks included.
struct Position {
  const Board& board;
  const Buffer<Cell>& cells;
  const NetCounts& counts;
  const Load& nonzeros;
  const Load& vertices;
};

/// Each member's cheapest row and then its cheapest column, for volume and load together.
///
/// Joining a line costs `softness` to the power of the pins already there, in each of the vertex's nets. At 0
/// that is the exact volume; above it, a vertex also helps to empty a line that it cannot empty alone.
void choose_moves(const Position& position, const Batch& batch, double softness, std::vector<Move>& moves);

}  // namespace residua
