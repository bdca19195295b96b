#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <vector>

#include "graph/graph.hpp"

namespace residua {

/// A vertex's number in one `Neighbourhoods`. Numbers depend on the order in which vertices were met, so no
/// result may depend on them.
using Slot = std::uint32_t;

/// What the owners tell about their vertices. The arrays must outlive the `Neighbourhoods`.
struct NeighbourhoodSource {
  Span<const std::uint32_t> degree;  ///< By local id, ghosts included.
  Span<const double> factor;         ///< By owned vertex, or empty.
  Span<const std::uint32_t> group;   ///< By owned vertex, or empty.

  /// A longer row is cut down to the neighbours of at least its own degree, of which there are at most
  /// sqrt(2m), and a sample of about this many others. So every edge is in the row of its lesser end.
  std::uint32_t row_limit = 512;

  /// Serves a directed graph as if it had no directions: ids have no roles, and rows no weights.
  bool merge_roles = false;

  /// If above 0, a row lists only the neighbours whose degree is from its own up to this.
  std::uint32_t upward_to = 0;
};

/// Copies of the rows that one rank has asked for, wherever they live. Memory follows those rows.
class Neighbourhoods {
 public:
  struct Row {
    Span<const Slot> neighbours;  ///< Ascending by id.
    const float* weights = nullptr;
    /// How many neighbours each listed one of lesser degree stands for; 1 unless the row was cut down.
    float sampling = 1;
    std::uint32_t group = 0;
    double factor = 0;

    [[nodiscard]] float weight(std::size_t entry) const { return weights == nullptr ? 1 : weights[entry]; }
  };

  Neighbourhoods(const Graph& graph, const NeighbourhoodSource& source);

  /// The slot of a vertex, which it gets now if it has none.
  Slot slot(VertexId id);

  /// Collective. Gets those of the rows that are not here yet, in one round. A vertex that does not exist has
  /// an empty row.
  void fetch(Span<const Slot> wanted);

  /// Forgets all slots and rows.
  void clear();

  [[nodiscard]] std::size_t slots() const { return vertices_.size(); }
  [[nodiscard]] std::size_t entries() const { return neighbours_.size(); }
  [[nodiscard]] VertexId id(Slot vertex) const { return vertices_[vertex].id; }

  /// Known for a fetched vertex and for its neighbours.
  [[nodiscard]] std::uint32_t degree(Slot vertex) const { return vertices_[vertex].degree; }

  /// Of a fetched vertex; valid until the next fetch.
  [[nodiscard]] Row row(Slot vertex) const {
    const StoredRow& stored = rows_[vertices_[vertex].row];
    return {{neighbours_.data() + stored.start, stored.header.length},
            weights_.empty() ? nullptr : weights_.data() + stored.start,
            stored.header.sampling,
            stored.header.group,
            stored.header.factor};
  }

 private:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  struct Vertex {
    VertexId id;
    std::uint32_t degree;
    std::uint32_t row;
  };
  struct Header {
    std::uint32_t length, degree, group;
    float sampling;
    double factor;
  };
  struct Entry {
    VertexId id;
    std::uint32_t degree;
    float weight;
  };
  struct StoredRow {
    std::uint64_t start;
    Header header;
  };
  struct CutRow {
    std::vector<Entry> entries;
    float sampling;
  };
  using Roles = std::array<LocalId, 2>;  ///< The rows that are served as one; either may be `kNone`.

  [[nodiscard]] std::size_t first_place(VertexId id) const { return (id * 0x9e3779b97f4a7c15) >> shift_; }
  void reserve_slots(std::size_t more);
  [[nodiscard]] std::uint64_t length_of(LocalId role) const {
    return role == kNone ? 0 : graph_.degree(role);
  }
  void append_neighbours(LocalId vertex, Share places, Buffer<Entry>& entries) const;
  [[nodiscard]] CutRow cut_down(VertexId id, std::uint32_t degree, Roles roles) const;
  void prefetch_rows(Span<const LocalId> vertices, std::size_t next) const;
  Header serve(VertexId id, LocalId found, Buffer<Entry>& entries);
  void store(Span<const Slot> vertices, Span<const Header> headers, Span<const Entry> entries);

  const Graph& graph_;
  NeighbourhoodSource source_;
  std::unordered_map<VertexId, CutRow> hubs_;  ///< Of this rank, so that each is cut down once.

  Buffer<Slot> table_;
  int shift_ = 0;
  Buffer<Vertex> vertices_;
  std::vector<StoredRow> rows_;
  Buffer<Slot> neighbours_;
  Buffer<float> weights_;
};

}  // namespace residua
