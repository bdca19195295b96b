#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/exchange.hpp"
#include "graph/graph.hpp"
#include "partition/grid.hpp"
#include "partition/parts.hpp"

namespace residua {

/// Vertices that a block names but another rank holds, grouped by that rank and ascending within each group.
struct RemoteVertices {
  Buffer<VertexId> ids;
  std::vector<std::uint64_t> count_by_rank;
};

/// Carries values between the graph's vertex order and a block's. It does nothing for the hashed partition.
struct Relocation {
  Router router;
  Buffer<LocalId> position;  ///< In the block, of each vertex as it arrives.
};

/// One rank's part of the adjacency matrix in the 2D layout. Rows and columns both number the held vertices
/// first, and then the remote ones of their own kind.
struct Block {
  Communicator comm;
  bool weighted = false;
  Buffer<VertexId> held;    ///< The vertices whose vector entries live here, ascending.
  Buffer<LocalId> degree;   ///< Of each held vertex, in the whole graph.
  Buffer<double> strength;  ///< Likewise, if `weighted`.
  RemoteVertices remote_rows;
  RemoteVertices remote_columns;
  std::shared_ptr<const Adjacency> entries;
  std::shared_ptr<const Relocation> relocation;  ///< Null when `held` is the graph's owned vertices.
};

/// Collective. Lays the graph out on a grid of all its ranks. With the hashed partition on a one-column grid
/// no nonzero moves, and the block shares the graph's rows.
Block distribute(const Graph& graph, Grid grid, const std::optional<Parts>& parts = std::nullopt);

/// Entries of the adjacency matrix, by vertex id.
struct Nonzeros {
  Buffer<VertexId> rows;
  Buffer<VertexId> columns;
  Buffer<double> weights;  ///< One for each, or none.
};

/// Collective. The block of nonzeros that are already on their rank; all ranks' together must be the graph's.
/// Only vertices are exchanged.
Block adopt_block(const Graph& graph, const Parts& parts, Nonzeros nonzeros);

}  // namespace residua
