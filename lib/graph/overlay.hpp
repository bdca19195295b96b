#pragma once

#include <cstdint>
#include <limits>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

// Graphs of one kind keep a vertex on the same rank and order their local ids alike, so laying one over
// another takes a merge of sorted lists and no communication.

inline constexpr LocalId kNotLocal = std::numeric_limits<LocalId>::max();

/// For each local id of `from`, the same vertex's local id in `to`, or `kNotLocal`.
Buffer<LocalId> match_vertices(const Graph& from, const Graph& to);

/// Calls `visit(entry, other_entry)` for each entry of `graph`'s adjacency that `other`'s has too.
template <class Visit>
void for_each_common_entry(const Graph& graph, const Graph& other, const Visit& visit) {
  const Adjacency& mine = *graph.adjacency;
  const Adjacency& theirs = *other.adjacency;
  const Buffer<LocalId> in_other = match_vertices(graph, other);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (in_other[vertex] == kNotLocal) continue;
    std::uint64_t place = theirs.offsets[in_other[vertex]];
    const std::uint64_t end = theirs.offsets[in_other[vertex] + 1];
    for (std::uint64_t entry = mine.offsets[vertex]; entry < mine.offsets[vertex + 1]; ++entry) {
      const LocalId wanted = in_other[mine.columns[entry]];
      if (wanted == kNotLocal) continue;
      while (place < end && theirs.columns[place] < wanted) ++place;
      if (place < end && theirs.columns[place] == wanted) visit(entry, place++);
    }
  }
}

/// Adds 1 to the count of each entry that `other` has too. Quicker than visiting them, for it takes no
/// branches.
void count_common_entries(const Graph& graph, const Graph& other, Span<std::uint16_t> counts);

/// The union of some graphs that come and go, with how many of them have each edge. They have no isolated
/// vertices, and are fewer than 2^16. A change costs one pass over the union, however many it holds.
class Overlay {
 public:
  explicit Overlay(const Graph& first);

  /// Collective.
  void add(const Graph& graph);

  /// Of a graph that was added.
  void remove(const Graph& graph);

  /// Collective. The union, with the counts for weights.
  [[nodiscard]] Graph counted() const;

 private:
  friend Graph unite(const Graph& first, const Graph& second);

  Graph pattern_;                        ///< Keeps what `remove` has emptied until the next `add`.
  Buffer<std::uint16_t> entry_counts_;   ///< By entry of the pattern.
  Buffer<std::uint16_t> vertex_counts_;  ///< By its local id.
  bool has_gaps_ = false;
};

/// Collective. The unweighted graph with the vertices and edges of both, which have no isolated vertices.
Graph unite(const Graph& first, const Graph& second);

/// Collective. The same vertices, local ids and edges with a weight for each entry, which may be negative, or
/// with none.
Graph reweigh(const Graph& graph, Buffer<double> weights);

/// Collective. The graph of the entries whose flag is set, with the vertices that they join. An edge must
/// have the same flag at both ends.
Graph select_edges(const Graph& graph, Span<const std::uint8_t> kept);

}  // namespace residua
