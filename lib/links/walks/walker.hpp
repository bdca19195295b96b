#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>

#include "linalg/panel.hpp"
#include "links/network.hpp"

namespace residua {
class SparseMatrix;
template <class T>
class PanelOperator;
}  // namespace residua

namespace residua::links {

/// Collective. The adjacency matrix of a graph, laid out for products with rows of this many bytes.
std::unique_ptr<SparseMatrix> adjacency_matrix(const Graph& graph, std::size_t row_bytes);

/// Moves several vectors at once one step along the links, by the panel product. Both roles of a directed
/// graph's vertex share one row. All but the accessors are collective.
class Walker {
 public:
  static constexpr std::size_t kLanes = 8;
  using Vectors = Panel<double>;
  using PerLane = std::array<double, kLanes>;

  enum class Direction { forward, backward };

  /// Where a lane starts, and the link that it may not use.
  struct Lane {
    LocalId source = kAbsent;   ///< A row, if the vertex is here and has links.
    LocalId partner = kAbsent;  ///< Likewise.
    double weight = 0;          ///< Of the link between them, on every rank; 0 if none is left out.
  };

  /// Refers to `network`.
  explicit Walker(const Network& network);
  ~Walker();

  [[nodiscard]] std::size_t rows() const { return rows_; }
  /// Of an owned vertex; `kAbsent` if it has no links in either role.
  [[nodiscard]] LocalId row_of(LocalId vertex) const { return row_of_[vertex]; }
  [[nodiscard]] const std::array<Lane, kLanes>& lanes() const { return lanes_; }
  [[nodiscard]] std::uint64_t products() const { return products_; }

  /// By row, the weight of the links that lead on in this direction.
  [[nodiscard]] Buffer<double> strengths(Direction direction) const;

  /// Sets up the lanes for starts as `SourceScorer::solve` takes them, and `vectors` to 1 at each source.
  void start(Span<const Pair> starts, Vectors& vectors);

  /// Sizes the vectors, and sets them to 0.
  void clear(Vectors& vectors) const;

  /// Sets `out` to the sums of `in` over the links that lead to each row. Only a forward step leaves links
  /// out.
  void step(const Vectors& in, Vectors& out, Direction direction = Direction::forward);

 private:
  [[nodiscard]] LocalId row_of_id(VertexId id) const;
  void step_between_roles(const Vectors& in, Vectors& out, Direction direction);
  void take_back_left_out(const Vectors& in, Vectors& out) const;

  const Network& network_;
  std::unique_ptr<SparseMatrix> matrix_;
  std::unique_ptr<PanelOperator<double>> product_;
  std::size_t rows_;
  Buffer<LocalId> row_of_;
  Buffer<LocalId> vertex_at_;  ///< For each row of the product, which tells roles apart, its owned vertex.
  Vectors by_role_in_;
  Vectors by_role_out_;
  std::array<Lane, kLanes> lanes_;
  bool leaves_out_ = false;
  std::uint64_t products_ = 0;
};

/// Calls `visit(row, lane, index)` for every entry of vectors with so many rows.
template <class Visit>
void for_each_lane_entry(std::size_t rows, const Visit& visit) {
  for (std::size_t row = 0; row < rows; ++row) {
#pragma GCC unroll 8
    for (std::size_t lane = 0; lane < Walker::kLanes; ++lane) visit(row, lane, row * Walker::kLanes + lane);
  }
}

}  // namespace residua::links
