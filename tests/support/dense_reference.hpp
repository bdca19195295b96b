#pragma once

#include <vector>

#include "graph/graph.hpp"
#include "linalg/eigensolver.hpp"

namespace residua::test {

/// A small symmetric matrix over a graph's vertices, whole on every rank, to check distributed results
/// against.
class DenseMatrix {
 public:
  /// Collective. The adjacency matrix.
  explicit DenseMatrix(const Graph& graph);

  /// Ascending; a vertex's place here is its row.
  [[nodiscard]] const std::vector<VertexId>& ids() const { return ids_; }
  [[nodiscard]] std::size_t size() const { return ids_.size(); }
  double& at(std::size_t row, std::size_t column) { return entries_[row * size() + column]; }
  [[nodiscard]] std::vector<double> row_sums() const;

  /// Subtracts d d' / 2m, where d is the row sums.
  DenseMatrix& subtract_degree_model();

  /// Largest first.
  [[nodiscard]] std::vector<double> eigenvalues() const;

  /// Collective. Fails the test unless `pairs` are converged, have the leading `expected` values,
  /// and have orthonormal vectors whose residuals in this matrix are the ones reported.
  void expect_eigenpairs(const Graph& graph, const Eigenpairs& pairs, const std::vector<double>& expected,
                         const EigenOptions& options) const;

 private:
  [[nodiscard]] std::size_t row_of(VertexId id) const;

  std::vector<VertexId> ids_;
  std::vector<double> entries_;
};

}  // namespace residua::test
