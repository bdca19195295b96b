// How often the GLM's 95% intervals hold the coefficients of the logistic model that graphs were drawn from.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <cmath>

#include "model/logistic_graphs.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

constexpr std::uint64_t kGraphs = 100;

struct Coverage {
  double covered = 0;
  double intervals = 0;

  void add(const std::vector<Coefficient>& fitted, const std::map<std::string, double>& truth) {
    for (const Coefficient& each : fitted) {
      covered += std::abs(each.estimate - truth.at(each.term)) <= 1.96 * each.standard_error ? 1 : 0;
      intervals += 1;
    }
  }
};

/// Prints the coverage, and returns that of all terms together.
double coverage_of(const LogisticModel& model) {
  const VertexAttributes attributes = model.attributes(world());
  Coverage slopes;
  Coverage pairs;
  double degree = 0;
  double strain = 0;
  for (std::uint64_t seed = 1001; seed <= 1000 + kGraphs; ++seed) {
    const Graph graph = build_graph(world(), model.draw(world(), seed), model.kind);
    const ModelSummary summary = fit_model(graph, attributes, LogisticModel::options()).summary;
    slopes.add(summary.coefficients, model.truth());
    pairs.add(summary.pair_terms, model.truth());
    degree += 2 * static_cast<double>(graph.counts.edges) / static_cast<double>(model.vertices * kGraphs);
    strain += summary.strain.edges / kGraphs;
  }
  if (world().is_root()) {
    fmt::print(
        "{} vertices, mean degree {:.1f}, {:.1f}% strained: vertex terms {} of {}, pair terms {} of {}\n",
        model.vertices, degree, 100 * strain, slopes.covered, slopes.intervals, pairs.covered,
        pairs.intervals);
  }
  return (slopes.covered + pairs.covered) / (slopes.intervals + pairs.intervals);
}

TEST(Coverage, Undirected) { EXPECT_NEAR(coverage_of({4096, 10, GraphKind::undirected}), 0.95, 0.025); }
TEST(Coverage, Directed) { EXPECT_NEAR(coverage_of({4096, 10, GraphKind::directed}), 0.95, 0.025); }
TEST(Coverage, Bipartite) { EXPECT_NEAR(coverage_of({4096, 10, GraphKind::bipartite}), 0.95, 0.025); }
TEST(Coverage, Weighted) { EXPECT_NEAR(coverage_of({4096, 10, GraphKind::undirected, true}), 0.95, 0.025); }
TEST(Coverage, Small) { EXPECT_NEAR(coverage_of({1024, 10, GraphKind::undirected}), 0.95, 0.025); }
TEST(Coverage, FallsWhereTheGraphIsNotSparse) {
  EXPECT_LT(coverage_of({1024, 60, GraphKind::undirected}), 0.9);
}

}  // namespace
}  // namespace residua::test
