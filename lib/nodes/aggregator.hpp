#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "graph/graph.hpp"
#include "nodes/matrix.hpp"

namespace residua {
class SparseMatrix;
}  // namespace residua

namespace residua::nodes {

/// Combines the rows of each vertex's neighbours, by the panel product. Edge weights count, a vertex is not
/// its own neighbour, and one without edges gets zeros. Matrices may have any width, the same on all ranks.
/// `out` is resized, and may be `in`. All but the last two are collective.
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

  /// A X over the greatest weight, in double precision.
  void relative_sum(const Panel<double>& in, Panel<double>& out);

  /// Counted in single vectors.
  [[nodiscard]] std::uint64_t products() const { return products_; }
  /// Books those that were made with another matrix.
  void add_products(std::uint64_t count) { products_ += count; }

 private:
  enum class Divide { neither, before, after };
  template <class T, std::size_t kLanes>
  class Lanes;

  void multiply(const Matrix& in, Matrix& out, Divide divide);
  /// Makes `lanes` on first use. The factors are those of each row before and after the product.
  template <class T, std::size_t kLanes, class Before, class After>
  void multiply(std::unique_ptr<Lanes<T, kLanes>>& lanes, const Panel<T>& in, Panel<T>& out,
                const Before& before, const After& after);

  std::shared_ptr<const SparseMatrix> matrix_;
  Buffer<float> inverse_strengths_;  ///< By owned vertex, in the matrix's unit; 0 without edges.
  std::unique_ptr<Lanes<float, 8>> single_;
  std::unique_ptr<Lanes<double, 8>> wide_;
  std::unique_ptr<Lanes<double, 1>> narrow_;
  std::uint64_t products_ = 0;
};

}  // namespace residua::nodes
