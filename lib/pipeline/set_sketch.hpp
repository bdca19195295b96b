#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// An edge between the members at two places of a set.
struct InnerEdge {
  std::size_t source;
  std::size_t target;
  double weight;
};

/// The edges among `members`, which ascend, whose source this rank owns. Each edge is on one rank.
std::vector<InnerEdge> own_edges_among(const Graph& graph, const std::vector<VertexId>& members);

/// How many of the best sets are sketched: of one graph, and of each step in time.
inline constexpr std::size_t kSketchedSets = 12;
inline constexpr std::size_t kSketchedSetsOfStep = 3;

/// The most rows or columns of a sketch.
inline constexpr std::size_t kMostBands = 48;

/// The adjacency matrix of a set, at a size that does not grow with it. The rows are the set's sources and
/// the columns its targets, in their order; without roles both are its members, and each edge appears once.
/// A side with more than `kMostBands` members is sorted by degree within the set, and cut into bands.
struct SetSketch {
  struct Cell {
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    double weight = 0;  ///< The edge's; if there are bands, the number of edges.
  };

  /// The members in each band, busiest first. Empty if each member has its own row, or column.
  std::vector<std::uint32_t> row_bands;
  std::vector<std::uint32_t> column_bands;
  std::vector<Cell> cells;
};

/// Collective. The same on every rank, whatever their number. No edges are gathered.
SetSketch sketch_set(const Graph& graph, const std::vector<VertexId>& members);

}  // namespace residua
