#include <gtest/gtest.h>
#include <hwy/targets.h>

#include <cmath>

#include "linalg/sparse_matrix.hpp"
#include "model/residual.hpp"
#include "support/dense_reference.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

/// (D + t)^(-1/2) (A - E[A]) (D + t)^(-1/2), from the definitions.
DenseMatrix scaled_residual(const Graph& graph) {
  DenseMatrix dense(graph);
  const std::vector<double> degrees = dense.row_sums();
  double volume = 0;
  for (const double degree : degrees) volume += degree;
  const double shift = volume / 2 / static_cast<double>(graph.counts.connected);
  for (std::size_t i = 0; i < dense.size(); ++i) {
    for (std::size_t j = 0; j < dense.size(); ++j) {
      const double across = is_target(dense.ids()[i]) == is_target(dense.ids()[j]) ? 0 : 2;
      const double expected =
          (graph.kind == GraphKind::undirected ? 1 : across) * degrees[i] * degrees[j] / volume;
      dense.at(i, j) = (dense.at(i, j) - expected) / std::sqrt((degrees[i] + shift) * (degrees[j] + shift));
    }
  }
  return dense;
}

void expect_right_spectrum(const Graph& graph, const SparseMatrix& matrix, std::size_t count,
                           double tolerance) {
  EigenOptions options;
  options.count = count;
  options.tolerance = tolerance;
  const Expectation model = fit_degree_model(graph);
  const Eigenpairs pairs = largest_eigenpairs(matrix, residual_terms(graph, model, Scaling::degree), options);
  const DenseMatrix dense = scaled_residual(graph);
  dense.expect_eigenpairs(graph, pairs, dense.eigenvalues(), options);
}

Graph graph_with_a_hub(std::uint64_t seed, GraphKind kind = GraphKind::undirected) {
  return build_graph(world(), deal(random_rows(200, 500, seed) + star(160), seed % 2 == 1), kind);
}

TEST(Product, IsRightForEveryLayoutPartitionAndKindOfGraph) {
  const SmallRounds rounds(4096);
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    const Graph graph = graph_with_a_hub(seed, static_cast<GraphKind>(seed % 3));
    // The last rank holds no vector entries, unless it is the only one.
    std::optional<Parts> parts;
    if (seed >= 6) parts.emplace();
    for (LocalId vertex = 0; parts && vertex < graph.owned(); ++vertex) {
      parts->push_back(static_cast<std::uint32_t>(graph.ids[vertex] %
                                                  static_cast<VertexId>(std::max(1, world().size() - 1))));
    }
    const Grid grid = seed % 4 < 2 ? grid_for(world().size()) : Grid{1, world().size()};
    expect_right_spectrum(graph, SparseMatrix(distribute(graph, grid, parts), {32, 40}), 6,
                          seed % 5 < 3 ? 1e-4 : 1e-9);
  }
}

TEST(Product, IsRightInEveryInstructionSet) {
  for (const std::size_t count : {1U, 2U, 4U, 10U}) {
    const Graph graph = graph_with_a_hub(count);
    const SparseMatrix matrix(distribute(graph, grid_for(world().size())));
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      SCOPED_TRACE(hwy::TargetName(target));
      hwy::SetSupportedTargetsForTest(target);
      expect_right_spectrum(graph, matrix, count, count == 4 ? 1e-9 : 1e-4);
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Product, StaysWithinItsGridRowAndColumn) {
  const Graph graph = graph_with_a_hub(0);
  const Grid grid = grid_for(world().size());
  const SparseMatrix matrix(distribute(graph, grid));
  EXPECT_EQ(matrix.fold().traffic_to_holders().partners.size(), grid.rows - 1);
  EXPECT_EQ(matrix.expand().traffic_from_holders().partners.size(), grid.columns - 1);
  EXPECT_EQ(matrix.nonzeros(), 2 * graph.counts.edges);
}

}  // namespace
}  // namespace residua::test
