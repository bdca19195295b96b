#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// A time at which a planted set is present, and with what share of its edges.
struct Appearance {
  double time = 0;
  double share = 1;
};

/// A set of random vertices, among which random pairs are joined.
struct Plant {
  std::uint64_t size = 0;
  double density = 0.85;  ///< The share of pairs joined; of ordered pairs in a directed graph.

  /// Above 0, the set is a block from `size` sources to this many targets. In a bipartite graph 0 splits
  /// `size` evenly between the sides.
  std::uint64_t targets = 0;
  double top_share = 1;  ///< Members come from this share of the vertices, those of highest degree.

  /// Needed for a timed edge list. Each appearance joins a prefix of one random order of the pairs.
  std::vector<Appearance> appearances = {};
};

struct PlantedSet {
  std::vector<VertexId> members;  ///< Ascending; only the sources of a block.
  std::vector<VertexId> targets;  ///< Ascending; empty unless the set is a block.
  std::uint64_t edges = 0;        ///< Pairs joined at full density, those already joined included.

  /// Members and targets together, ascending.
  [[nodiscard]] std::vector<VertexId> vertices() const;
};

/// Collective. Plants disjoint sets in any edge list, and returns them on every rank. A pair that is already
/// joined (at that time) gets no second row; a new row takes the mean weight. Builds the graph of a copy of
/// the rows to find the vertices.
std::vector<PlantedSet> plant_sets(const Communicator& comm, EdgeList& edges,
                                   const std::vector<Plant>& plants, std::uint64_t seed,
                                   GraphKind kind = GraphKind::undirected);

/// Collective. The same without the copy, for a caller who lists the vertices to choose from: each on one
/// rank, and with `kTargetBit` on the targets of a bipartite graph. `top_share` is not used.
std::vector<PlantedSet> plant_sets_among(const Communicator& comm, EdgeList& edges,
                                         Span<const VertexId> candidates, const std::vector<Plant>& plants,
                                         std::uint64_t seed, GraphKind kind);

}  // namespace residua
