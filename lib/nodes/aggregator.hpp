#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "graph/graph.hpp"
#include "nodes/matrix.hpp"

namespace residua {
class SparseMatrix;
template <class T>
class PanelOperator;
}  // namespace residua

namespace residua::nodes {

/// Combines the rows of each vertex's neighbours, by the panel product. Edge weights count, a vertex is not
/// its own neighbour, and one without edges gets zeros. Matrices may have any width, the same on all ranks.
/// `out` is resized, and may be `in`. All but the accessor are collective.
class Aggregator {
 public:
  /// Hashes the vertices onto a 2D grid.
  explicit Aggregator(const Graph& graph);
  /// `matrix` is the graph's adjacency matrix in any layout.
  Aggregator(const Graph& graph, std::shared_ptr<const SparseMatrix> matrix);
  ~Aggregator();

  /// A X.
  void sum(const Matrix& in, Matrix& out) { multiply(in, out, Divide::neither); }
  /// D^-1 A X, where D holds the strengths.
  void mean(const Matrix& in, Matrix& out) { multiply(in, out, Divide::after); }
  /// A D^-1 X, which carries a gradient back through `mean`.
  void mean_transposed(const Matrix& in, Matrix& out) { multiply(in, out, Divide::before); }

  /// Counted in single vectors.
  [[nodiscard]] std::uint64_t products() const { return products_; }

 private:
  enum class Divide { neither, before, after };

  void multiply(const Matrix& in, Matrix& out, Divide divide);
  void multiply_columns(const Matrix& in, Matrix& out, std::size_t first, Divide divide);

  std::shared_ptr<const SparseMatrix> matrix_;
  std::unique_ptr<PanelOperator<float>> product_;
  Buffer<float> inverse_strengths_;  ///< By owned vertex, in the product's unit; 0 without edges.
  Matrix columns_;
  Matrix panel_in_;
  Matrix panel_out_;
  std::uint64_t products_ = 0;
};

}  // namespace residua::nodes
