#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "core/communicator.hpp"
#include "graph/adjacency.hpp"
#include "graph/edge_list.hpp"

namespace residua {

/// A directed or bipartite graph is held as the undirected graph between its vertices' roles: the row (u, v)
/// joins u to `v | kTargetBit`. Its eigenvectors are the singular vectors of the original. In a bipartite
/// graph the two roles of a name are different vertices, so (u, u) is an edge; in a directed one it is a
/// loop.
enum class GraphKind { undirected, directed, bipartite };

constexpr std::string_view name_of(GraphKind kind) {
  return kind == GraphKind::undirected ? "undirected"
         : kind == GraphKind::directed ? "directed"
                                       : "bipartite";
}

/// Totals over all ranks.
struct GraphCounts {
  std::uint64_t vertices = 0;    ///< As the user counts them: a directed graph's vertex counts once.
  std::uint64_t edges = 0;       ///< Distinct, without loops.
  std::uint64_t connected = 0;   ///< Rows with at least one edge; each role counts.
  std::uint64_t loops = 0;       ///< Input rows dropped as loops.
  std::uint64_t weightless = 0;  ///< Input rows dropped because their weight is 0.
  std::uint64_t repeats = 0;     ///< Input rows merged into an earlier one.
};

/// A simple undirected graph spread over ranks. Each vertex is owned by its `home_rank`, with all its edges.
///
/// Local ids below `owned()` are this rank's vertices, ascending by id, isolated ones included. The rest are
/// ghosts: neighbours that live elsewhere, ordered by home rank and then by id. An array "by owned vertex" is
/// indexed by the first range. A rank may own nothing.
struct Graph {
  Communicator comm;
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;
  GraphCounts counts;
  Buffer<VertexId> ids;                        ///< By local id.
  std::shared_ptr<const Adjacency> adjacency;  ///< A row for each owned vertex.

  [[nodiscard]] LocalId owned() const { return adjacency->rows(); }
  [[nodiscard]] Span<const VertexId> owned_ids() const { return {ids.data(), owned()}; }
  [[nodiscard]] Span<const VertexId> ghost_ids() const {
    return {ids.data() + owned(), ids.size() - owned()};
  }
  [[nodiscard]] LocalId degree(LocalId vertex) const { return adjacency->length(vertex); }
  [[nodiscard]] Span<const LocalId> neighbours(LocalId vertex) const { return adjacency->row(vertex); }

  /// The sum of the sizes of a vertex's edge weights; its degree in an unweighted graph.
  [[nodiscard]] double strength(LocalId vertex) const;

  /// The local id of a vertex, if this rank owns it. A binary search.
  [[nodiscard]] std::optional<LocalId> find_owned(VertexId id) const;
};

/// Collective. Sends each row to the homes of its endpoints, drops loops and merges repeats. Times are
/// ignored. Memory grows with the edges that touch this rank's vertices.
Graph build_graph(const Communicator& comm, EdgeList edges, GraphKind kind = GraphKind::undirected);

}  // namespace residua
