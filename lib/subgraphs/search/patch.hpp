#pragma once

#include <cstdint>
#include <vector>

#include "graph/neighbourhoods.hpp"
#include "subgraphs/null_model.hpp"

namespace residua {

/// What the searches on one rank share.
struct SearchSpace {
  /// Zero between uses.
  struct Scratch {
    double first = 0;
    double second = 0;
  };

  const NullModel& model;
  Neighbourhoods& rows;
  /// The rows' weights are levels from 0 to this (see weight_levels.hpp); 0 if they have none.
  std::uint32_t levels = 0;
  std::uint64_t work = 0;                ///< The entries in the rows of all patches so far.
  Buffer<Scratch> scratch = {};          ///< By slot.
  Buffer<std::uint32_t> positions = {};  ///< By slot, and zero between uses.

  /// Collective. Fetches rows, and makes room for the vertices in them.
  void fetch(Span<const Slot> wanted) {
    rows.fetch(wanted);
    scratch.resize(rows.slots());
    positions.resize(rows.slots(), 0);
  }
};

/// A position in a patch.
using Member = std::uint32_t;

/// What a set is judged on.
enum class Clue {
  edges,        ///< Which pairs are joined, and how heavily.
  heavy_edges,  ///< Which pairs are joined at or above a level.
  weights,      ///< Only how heavy its edges are.
};

/// The subgraph on a pool of fetched vertices, with the model's view of each edge.
class Patch {
 public:
  static constexpr Member kNobody = ~Member{0};

  struct Vertex {
    Slot slot;
    std::uint32_t degree;
    std::uint32_t group;  ///< Numbered within the patch.
    Member twin;          ///< The same vertex of a directed graph in its other role.
    bool target;
  };
  struct Edge {
    Member to;
    std::uint32_t block;   ///< The pair of groups, numbered within the patch.
    std::uint32_t height;  ///< Its level, less the patch's if lighter edges are left out.
    double surprise;       ///< Of its being there, or of its level if weights are the clue.
  };

  /// Vertices keep the order of `pool`. Unless the clue is all the edges, the patch's level is the one that
  /// is most over-represented in it; if none is, it has no edges.
  Patch(SearchSpace& space, Span<const Slot> pool, Clue clue);

  [[nodiscard]] Clue clue() const { return clue_; }
  [[nodiscard]] Member size() const { return static_cast<Member>(vertices_.size()); }
  [[nodiscard]] const Vertex& operator[](Member member) const { return vertices_[member]; }
  [[nodiscard]] Span<const Edge> edges(Member member) const {
    return {edges_.data() + offsets_[member], offsets_[member + 1] - offsets_[member]};
  }
  [[nodiscard]] std::uint32_t level() const { return level_; }

  /// The model's number for each of the patch's groups.
  [[nodiscard]] const std::vector<std::uint32_t>& groups() const { return groups_; }

  /// The edges that the whole graph should have in each of the patch's blocks.
  [[nodiscard]] const std::vector<double>& block_edges() const { return block_edges_; }

 private:
  struct Link {
    Member from, to;
    std::uint32_t weight;
  };

  void add_vertices(const SearchSpace& space, Span<const Slot> pool);
  [[nodiscard]] std::vector<Link> find_links(SearchSpace& space) const;
  void choose_level(std::vector<Link>& links, std::uint32_t levels);
  void add_edges(const SearchSpace& space, const std::vector<Link>& links);

  Clue clue_;
  std::vector<Vertex> vertices_;
  std::vector<std::size_t> offsets_;
  std::vector<Edge> edges_;
  std::vector<std::uint32_t> groups_;
  std::vector<double> block_edges_;
  std::uint32_t level_ = 0;
};

/// Updates a shape for a member that joins (`sign` 1) or leaves (-1), given who else is inside.
inline void reshape(SetShape& shape, const Patch::Vertex& vertex, const std::vector<bool>& inside, int sign) {
  const auto step = static_cast<std::uint64_t>(sign);
  shape.size += step;
  if (vertex.target) shape.targets += step;
  if (vertex.twin != Patch::kNobody && inside[vertex.twin]) shape.twins += step;
}

}  // namespace residua
