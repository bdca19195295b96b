#pragma once

#include <cstdint>

#include "partition/methods.hpp"

namespace residua {

/// A partition that outlives its graph. Each vertex is kept by id on its home rank, where any later graph has
/// it too.
struct KnownParts {
  /// Stands for the part of a vertex that had no edge.
  static constexpr std::uint32_t kUnplaced = ~std::uint32_t{0};

  Grid grid;
  PartitionMethod method = PartitionMethod::random;
  double fresh_ratio = 1;  ///< A fresh partition's volume over a random one's, as last seen.
  double seconds = 0;      ///< That it took to make.
  Buffer<VertexId> ids;    ///< Ascending.
  Parts parts;
};

struct CarriedParts {
  Parts parts;                     ///< A vertex that had no place is hashed.
  Buffer<std::uint8_t> is_new;     ///< By owned vertex: whether it has an edge now, and had no place.
  std::uint64_t new_vertices = 0;  ///< On all ranks, as is the next.
  std::uint64_t shared = 0;        ///< Vertices that both know, placed or not.
};

/// Collective. The known parts of a graph's vertices.
CarriedParts carry_parts(const KnownParts& known, const Graph& graph);

/// Records the parts of the graph's vertices. Those that are absent or isolated keep their old places.
void remember_parts(KnownParts& known, const Graph& graph, const Parts& parts);

/// Stretches or squeezes the partition onto another grid. Rows go to rows and columns to columns, so vertices
/// that shared a line mostly still do; a line that is split deals out its vertices by a hash.
void change_grid(KnownParts& known, Grid grid);

}  // namespace residua
