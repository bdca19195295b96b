#pragma once

#include <cstdint>
#include <optional>

#include "links/walks/two_steps.hpp"

namespace residua::links {

/// A vertex's place in an order that all ranks agree on, busiest first. It is the order of a rank's ends.
struct Rung {
  VertexId id;
  LocalId degree;

  friend bool operator<(Rung a, Rung b) { return a.degree != b.degree ? a.degree > b.degree : a.id < b.id; }
};

/// Each link of an undirected graph once, at its less busy end. With m links, no vertex has more than the
/// square root of 2m.
///
/// A vertex goes by its key: its number as an end if it is owned. The ghosts follow, the busiest first.
class UpwardLinks {
 public:
  struct Vertex : Rung {
    float walks_down;  ///< At most how many of two steps start with a link to a less busy vertex.
    double factor;
    double trips_down;  ///< The walks to a less busy neighbour and back.
  };

  /// Collective. Refers to `network` and `walks`.
  UpwardLinks(const Network& network, const TwoSteps& walks);

  /// Of a local id.
  [[nodiscard]] LocalId key_of(LocalId vertex) const { return keys_[vertex]; }

  /// By local id, the keys of the owned vertices and of the ghosts that a row names; `kAbsent` for the rest.
  [[nodiscard]] Buffer<LocalId> keys_in_use() const;

  /// A row of keys for each end. Unlike those of a graph, each is in order of the rungs.
  [[nodiscard]] const Adjacency& rows() const { return rows_; }
  /// By end.
  [[nodiscard]] const Buffer<Vertex>& vertices() const { return vertices_; }

  /// Where the rows hold the pair, if it is a link and this rank owns its source, the less busy end.
  [[nodiscard]] std::optional<std::uint64_t> entry_of(Pair pair) const;

  /// Collective. Whether it surely takes no more steps than this to walk two links down from every vertex,
  /// and to read the row of each vertex that is reached.
  [[nodiscard]] bool work_is_within(double steps) const;

 private:
  const Network& network_;
  const TwoSteps& walks_;
  Buffer<LocalId> keys_;
  Adjacency rows_;
  Buffer<Vertex> vertices_;
};

}  // namespace residua::links
