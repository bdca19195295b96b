#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <vector>

#include "core/exchange.hpp"
#include "graph/graph.hpp"
#include "partition/grid.hpp"

namespace residua {

/// The rank that holds each vertex's vector entries, by owned vertex. Without one, that is the vertex's home.
using Parts = Buffer<std::uint32_t>;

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

}  // namespace residua
