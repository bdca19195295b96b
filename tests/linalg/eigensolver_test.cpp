#include "linalg/eigensolver.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "linalg/sparse_matrix.hpp"
#include "model/residual.hpp"
#include "support/dense_reference.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

/// A graph with its residual A - dd'/2m, ready to be solved many times.
struct Problem {
  explicit Problem(Graph from)
      : graph(std::move(from)),
        model(fit_degree_model(graph)),
        matrix(distribute(graph, grid_for(graph.comm.size()))) {}
  explicit Problem(const Rows& rows) : Problem(graph_of(rows)) {}

  [[nodiscard]] Eigenpairs solve(const EigenOptions& options) const {
    return largest_eigenpairs(matrix, residual_terms(graph, model, Scaling::none), options);
  }

  Graph graph;
  Expectation model;
  SparseMatrix matrix;
};

EigenOptions asking(std::size_t count, double tolerance, std::uint64_t seed = 1) {
  EigenOptions options;
  options.count = count;
  options.tolerance = tolerance;
  options.seed = seed;
  return options;
}

/// Each seed takes another count and tolerance, so every width and both precisions are met.
void expect_agreement_with_dense_solve(const Problem& problem, std::uint64_t seeds) {
  const DenseMatrix dense = DenseMatrix(problem.graph).subtract_degree_model();
  const std::vector<double> expected = dense.eigenvalues();
  const std::vector<std::size_t> counts = {10, 1, 2, 4, 10, 24, 10};
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const EigenOptions options = asking(counts[seed % counts.size()], seed % 2 == 0 ? 1e-4 : 1e-9, seed);
    SCOPED_TRACE(testing::Message() << "seed " << seed << ", " << options.count << " pairs");
    dense.expect_eigenpairs(problem.graph, problem.solve(options), expected, options);
  }
}

// Ranks that share a core wait for each other at every product, so they run fewer seeds.
void expect_agreement_with_dense_solve(const Rows& rows) {
  expect_agreement_with_dense_solve(Problem(rows), world().size() <= 3 ? 50 : 14);
}

TEST(Eigensolver, Cycle) { expect_agreement_with_dense_solve(cycle(240)); }
TEST(Eigensolver, Path) { expect_agreement_with_dense_solve(path(230)); }
TEST(Eigensolver, Star) { expect_agreement_with_dense_solve(star(250)); }
TEST(Eigensolver, Clique) { expect_agreement_with_dense_solve(clique(210)); }
TEST(Eigensolver, Biclique) { expect_agreement_with_dense_solve(biclique(90, 150)); }
TEST(Eigensolver, EqualDisjointCliques) { expect_agreement_with_dense_solve(disjoint_cliques(20, 12)); }
TEST(Eigensolver, RandomGraph) { expect_agreement_with_dense_solve(random_rows(300, 900, 1)); }
TEST(Eigensolver, SingleEdge) { expect_agreement_with_dense_solve(path(2)); }
TEST(Eigensolver, FewerVerticesThanPairs) { expect_agreement_with_dense_solve(cycle(5)); }
TEST(Eigensolver, NoVertices) { expect_agreement_with_dense_solve(Problem(Rows{}), 2); }
TEST(Eigensolver, NoEdges) { expect_agreement_with_dense_solve(Problem(Rows{{1, 1}, {2, 2}, {3, 3}}), 4); }

TEST(Eigensolver, IsolatedVerticesComeBeforeNegativeEigenvalues) {
  expect_agreement_with_dense_solve(Problem(clique(200) + Rows{{500, 500}, {501, 501}, {502, 502}}), 7);
}

TEST(Eigensolver, AResidualThatIsAllZero) {
  for (const Rows& rows : {star(7), star(30'000), biclique(90, 150)}) {
    const Problem problem(build_graph(world(), deal(rows), GraphKind::bipartite));
    const Eigenpairs pairs = problem.solve(asking(4, 1e-4));
    EXPECT_TRUE(pairs.converged);
    EXPECT_EQ(pairs.values, std::vector<double>(4, 0));
    EXPECT_LT(pairs.products, 500U);
  }
}

TEST(Eigensolver, WeightsFarBeyondSinglePrecision) {
  for (const double unit : {1e-60, 1e60}) {
    Rows rows = random_rows(250, 900, 2);
    for (Row& row : rows) row.weight *= unit;
    expect_agreement_with_dense_solve(Problem(build_graph(world(), deal(rows, true))), 3);
  }
}

TEST(Eigensolver, OneEigenvalueThousandsOfTimesTheRest) {
  const Rows rows = random_rows(300, 900, 3) + Rows{{0, 1, 1e5}, {2, 3, 2e5}};
  expect_agreement_with_dense_solve(Problem(build_graph(world(), deal(rows, true))), 7);
}

TEST(Eigensolver, FindsEveryCopyOfARepeatedEigenvalueInALargeGraph) {
  Rows rows = random_rows(100'000, 150'000, 4);
  for (VertexId index = 0; index < 20; ++index) rows = std::move(rows) + clique(12, 200'000 + 12 * index);
  const Eigenpairs pairs = Problem(rows).solve(asking(20, 1e-4));
  EXPECT_TRUE(pairs.converged);
  for (std::size_t pair = 0; pair < 19; ++pair) EXPECT_NEAR(pairs.values[pair], 11, 1e-4);
  EXPECT_LT(pairs.values[19], 10.95);
}

// A few dominant values make a Krylov basis lose its orthogonality fastest.
TEST(Eigensolver, StaysOrthogonalUnderHubsOfEverySize) {
  Rows rows = random_rows(600, 1200, 7);
  for (VertexId hub = 0; hub < 12; ++hub) {
    for (VertexId other = 20 + hub; other < 600; other += 1 + hub * hub) rows.push_back({hub, other});
  }
  expect_agreement_with_dense_solve(Problem(rows), 14);
}

TEST(Eigensolver, AHubOfManyLeavesIsSummedAccuratelyInSinglePrecision) {
  const Problem problem(star(200'000));
  const Eigenpairs pairs = largest_eigenpairs(problem.matrix, {}, asking(1, 2e-5));
  EXPECT_EQ(pairs.vectors.index(), 0U);
  EXPECT_NEAR(pairs.values[0] / std::sqrt(200'000), 1, 1e-5);
}

// A filter that had to damp the hub's negative eigenvalue would take over a thousand products.
TEST(Eigensolver, AHubDoesNotSlowTheOtherPairs) {
  const Eigenpairs pairs = Problem(random_rows(30'000, 90'000, 9) + star(8000)).solve(asking(2, 1e-4));
  EXPECT_TRUE(pairs.converged);
  EXPECT_LT(pairs.products, 500U);
}

// The probe alone comes near these tolerances.
TEST(Eigensolver, LooseTolerancesAreMetToo) {
  const Problem problem(random_rows(3000, 9000, 10) + star(200) + clique(12, 300));
  for (const double tolerance : {0.03, 0.06, 0.1, 0.2, 0.3, 0.5}) {
    for (const std::size_t count : {1U, 2U, 8U, 24U}) {
      const Eigenpairs pairs = problem.solve(asking(count, tolerance));
      EXPECT_TRUE(pairs.converged) << count << " pairs at " << tolerance;
      EXPECT_EQ(pairs.values.size(), count);
    }
  }
}

// The hub puts this tolerance beyond double precision.
TEST(Eigensolver, GetsAsNearAsRoundingAllowsBesideAHubOfHalfTheGraph) {
  const Problem problem(random_rows(40'000, 80'000, 8) + star(20'000));
  const Eigenpairs pairs = problem.solve(asking(3, 1e-12));
  EXPECT_LT(*std::max_element(pairs.residuals.begin(), pairs.residuals.end()), 1e-8);
}

TEST(Eigensolver, AWarmStartIsCheaperAndStillFindsANewLeadingPair) {
  const Rows rows = random_rows(4000, 12'000, 5);
  const Rows loops = {{5000, 5000}, {5001, 5001}, {5002, 5002}, {5003, 5003}, {5004, 5004}, {5005, 5005}};
  const Problem before(rows + loops + clique(4, 5006));
  const Eigenpairs cold = before.solve(asking(3, 1e-8));
  EigenOptions warm = asking(3, 1e-8, 2);
  warm.start = &cold.vectors;
  EXPECT_LT(before.solve(warm).products, cold.products);
  EXPECT_NEAR(Problem(rows + clique(10, 5000)).solve(warm).values[0], 9, 0.05);
}

/// Stars of 20 to 42 leaves on a sparse background, and five hundred more edges that depend on the seed.
/// Loops keep the vertices the same.
Rows changing_graph(std::uint64_t seed) {
  Rows rows = random_rows(4000, 8000, 5) + random_rows(4000, 500, seed);
  for (VertexId hub = 0; hub < 12; ++hub) {
    for (VertexId leaf = 0; leaf < 20 + 2 * hub; ++leaf) rows.push_back({hub, 100 + 50 * hub + leaf});
  }
  for (VertexId vertex = 0; vertex < 4040; ++vertex) rows.push_back({vertex, vertex});
  return rows;
}

void expect_same_values(const Eigenpairs& found, const Eigenpairs& expected) {
  ASSERT_TRUE(found.converged);
  for (std::size_t pair = 0; pair < expected.values.size(); ++pair)
    EXPECT_NEAR(found.values[pair], expected.values[pair], 1e-4 * expected.values[pair]) << pair;
}

TEST(Eigensolver, AKnownSpectrumSavesProductsAndHidesNoNewValue) {
  const Eigenpairs before = Problem(changing_graph(1)).solve(asking(10, 1e-4));
  ASSERT_TRUE(before.spectrum);
  EigenOptions warm = asking(10, 1e-4);
  warm.start = &before.vectors;
  warm.spectrum = before.spectrum;
  const Problem next(changing_graph(2));
  EXPECT_LT(next.solve(warm).products, next.solve(asking(10, 1e-4)).products);
  // The cliques are on vertices where the start is zero. Their values fall among the wanted, or far above.
  for (const VertexId size : {7U, 8U, 16U, 40U}) {
    const Problem risen(changing_graph(2) + clique(size, 4000));
    expect_same_values(risen.solve(warm), risen.solve(asking(10, 1e-8)));
  }
}

TEST(Eigensolver, AWrongSpectrumCostsNoAccuracy) {
  const Problem problem(changing_graph(1));
  const Eigenpairs cold = problem.solve(asking(10, 1e-4));
  ASSERT_TRUE(cold.spectrum);
  for (const bool flat : {false, true}) {
    for (const double factor : {1e-6, 0.3, 0.9, 1.2, 1.6, 100.0}) {
      SCOPED_TRACE(factor);
      EigenOptions misled = asking(10, 1e-4);
      misled.spectrum = cold.spectrum->times(factor);
      misled.spectrum->mass = cold.spectrum->mass;
      misled.spectrum->flat = flat;
      expect_same_values(problem.solve(misled), cold);
    }
  }
}

TEST(Eigensolver, PausesChangeNothingAndTheirEstimatesResumeTheSolve) {
  const Problem problem(random_rows(4000, 12'000, 6));
  EigenOptions options = asking(3, 1e-8);
  const Eigenpairs unbroken = problem.solve(options);
  Vectors saved;
  options.on_pause = [&](const auto& estimates) { saved = estimates(); };
  EXPECT_EQ(problem.solve(options).values, unbroken.values);

  options.on_pause = nullptr;
  options.start = &saved;
  const Eigenpairs resumed = problem.solve(options);
  EXPECT_NEAR(resumed.values.back(), unbroken.values.back(), 1e-8);
  EXPECT_LT(resumed.products, unbroken.products);
}

TEST(Eigensolver, SaysWhenItRanOutOfProducts) {
  EigenOptions options = asking(10, 1e-10);
  options.max_products = 60;
  const Eigenpairs pairs = Problem(path(5000)).solve(options);
  EXPECT_FALSE(pairs.converged);
  ASSERT_EQ(pairs.residuals.size(), 10U);
  EXPECT_GT(pairs.residuals.back(), 1e-10);
}

}  // namespace
}  // namespace residua::test
