#pragma once

#include <array>
#include <cstdint>
#include <memory>

#include "graph/graph.hpp"
#include "linalg/dense/rows.hpp"
#include "linalg/tiles.hpp"
#include "nodes/matrix.hpp"

namespace residua {
class SparseMatrix;
}  // namespace residua

namespace residua::nodes {

/// Of the panels that an `Aggregator` multiplies: eight columns in double precision.
inline constexpr Banding kAggregatorBanding{64, 0};

/// Sums the rows of each vertex's neighbours, by the panel product. Edge weights count, as shares of the
/// greatest. A vertex is not its own neighbour, and one without edges gets zeros.
class Aggregator {
 public:
  /// Collective. Hashes the vertices onto a 2D grid.
  explicit Aggregator(const Graph& graph);
  /// `matrix` is the graph's adjacency matrix in any layout.
  Aggregator(const Graph& graph, std::shared_ptr<const SparseMatrix> matrix);
  ~Aggregator();

  /// Collective. `in` has any width, the same on all ranks. `out` is resized, and may be `in`.
  void sum(const Precise& in, Precise& out);

  /// The sums of a column of ones.
  [[nodiscard]] const Buffer<double>& strengths() const { return strengths_; }
  [[nodiscard]] const SparseMatrix& matrix() const { return *matrix_; }

  /// Counted in single vectors.
  [[nodiscard]] std::uint64_t products() const { return products_; }
  /// Books those that were made in some other way.
  void add_products(std::uint64_t count) { products_ += count; }

 private:
  class Lanes;

  Precise sum_narrow(const Precise& in);

  std::shared_ptr<const SparseMatrix> matrix_;
  Buffer<double> strengths_;
  std::array<std::unique_ptr<Lanes>, 4> lanes_;  ///< For 1, 2, 4 and 8 columns, each made on first use.
  std::uint64_t products_ = 0;
};

}  // namespace residua::nodes
