#include <gmock/gmock.h>

#include <cmath>

#include "core/error.hpp"
#include "graph/roles.hpp"
#include "linalg/sparse_matrix.hpp"
#include "model/attribute_table.hpp"
#include "model/logistic_graphs.hpp"
#include "model/residual.hpp"
#include "support/dense_reference.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using ::testing::ElementsAre;
using Vector = std::vector<double>;

constexpr VertexId kVertices = 36;

double height(VertexId id) { return 150 + static_cast<double>(id * 7 % 11); }
double partly_known(VertexId id) { return id % 5 == 0 ? std::nan("") : std::sin(static_cast<double>(id)); }
std::string colour(VertexId id) { return id % 3 == 0 ? "blue" : "red"; }
std::string side(VertexId id) { return id % 2 == 0 ? "a" : "b"; }

AttributeTable table() {
  return AttributeTable(world(), kVertices)
      .numbers("height", height)
      .texts("colour", colour)
      .texts("side", side);
}

std::map<std::string, Coefficient> by_term(const ModelSummary& summary) {
  std::map<std::string, Coefficient> terms;
  for (const Coefficient& each : summary.coefficients) terms[each.term] = each;
  for (const Coefficient& each : summary.pair_terms) terms[each.term] = each;
  return terms;
}

/// The regressors of a pair, by term, written from the model's definition.
std::map<std::string, double> regressors(VertexId first, VertexId second, GraphKind kind) {
  const bool undirected = kind == GraphKind::undirected;
  std::map<std::string, double> values;
  for (const VertexId id : {first, second}) {
    const std::string role = undirected ? "" : is_target(id) ? "target " : "source ";
    values[role + "height"] += height(without_role(id));
    values[role + "colour=red"] += colour(without_role(id)) == "red" ? 1 : 0;
  }
  if (undirected ? side(first) > side(second) : is_target(first)) std::swap(first, second);
  values[side(first) + (undirected ? " -- " : " -> ") + side(without_role(second))] = 1;
  return values;
}

/// By Gauss-Jordan elimination, which a positive definite matrix needs no pivoting for.
Vector diagonal_of_inverse(std::vector<Vector> rows) {
  const std::size_t size = rows.size();
  for (std::size_t row = 0; row < size; ++row) {
    rows[row].resize(2 * size);
    rows[row][size + row] = 1;
  }
  for (std::size_t pivot = 0; pivot < size; ++pivot) {
    for (std::size_t row = 0; row < size; ++row) {
      const double ratio = row == pivot ? 0 : rows[row][pivot] / rows[pivot][pivot];
      for (std::size_t column = 0; column < 2 * size; ++column)
        rows[row][column] -= ratio * rows[pivot][column];
    }
  }
  Vector diagonal(size);
  for (std::size_t row = 0; row < size; ++row) diagonal[row] = rows[row][size + row] / rows[row][row];
  return diagonal;
}

/// Rebuilds E[A] from the coefficients reported, and holds it to the likelihood's equations, Fisher's
/// information and the operator.
void expect_poisson_fit(const Graph& graph) {
  const FittedModel fitted = fit_model(graph, table().table, {"auto", "side", {"height", "colour"}});
  std::map<std::string, Coefficient> terms = by_term(fitted.summary);
  ASSERT_EQ(terms.size(), graph.kind == GraphKind::undirected ? 5U : 8U);
  DenseMatrix residual(graph);
  Vector scores(terms.size());
  std::vector<Vector> information(terms.size(), Vector(terms.size()));
  for (std::size_t cell = 0; cell < residual.size() * residual.size(); ++cell) {
    const VertexId first = residual.ids()[cell / residual.size()];
    const VertexId second = residual.ids()[cell % residual.size()];
    if (graph.kind != GraphKind::undirected && is_target(first) == is_target(second)) continue;
    std::map<std::string, double> named = regressors(first, second, graph.kind);
    Vector x;
    double rate = 1;
    for (const auto& [term, coefficient] : terms)
      rate *= std::exp(coefficient.estimate * x.emplace_back(named[term]));
    const double excess = residual.at(cell / residual.size(), cell % residual.size()) -= rate;
    for (std::size_t a = 0; a < x.size(); ++a) {
      scores[a] += excess * x[a];
      for (std::size_t b = 0; b < x.size(); ++b) information[a][b] += rate * x[a] * x[b] / 2;
    }
  }
  const Vector variances = diagonal_of_inverse(information);
  std::size_t index = 0;
  for (const auto& [term, coefficient] : terms) {
    EXPECT_NEAR(scores[index] / std::sqrt(information[index][index]), 0, 1e-4) << term;
    if (!graph.weighted) {
      EXPECT_NEAR(coefficient.standard_error / std::sqrt(variances[index]), 1, 1e-6) << term;
    }
    ++index;
  }
  EigenOptions options;
  options.tolerance = 1e-9;
  const Eigenpairs pairs =
      largest_eigenpairs(SparseMatrix(distribute(graph, grid_for(world().size()))),
                         residual_terms(graph, fitted.expectation, Scaling::none), options);
  EXPECT_THAT(pairs.values, testing::Pointwise(testing::DoubleNear(1e-8), [&] {
                Vector leading = residual.eigenvalues();
                leading.resize(options.count);
                return leading;
              }()));
}

TEST(Glm, IsThePoissonFitOverAllPairsAndItsOperatorIsTheDenseResidual) {
  std::uint64_t seed = 0;
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    for (const bool weighted : {false, true}) {
      SCOPED_TRACE(++seed);
      expect_poisson_fit(build_graph(world(), deal(random_rows(kVertices, 90, seed), weighted), kind));
    }
  }
}

TEST(Glm, RecoversTheCoefficientsOfALogisticModel) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    const LogisticModel model{1500, 6, kind, kind == GraphKind::directed};
    const Graph graph = build_graph(world(), model.draw(world(), 1), kind);
    const ModelSummary summary =
        fit_model(graph, model.attributes(world()), LogisticModel::options()).summary;
    const std::map<std::string, Coefficient> terms = by_term(summary);
    for (const auto& [term, value] : model.truth()) {
      EXPECT_NEAR(terms.at(term).estimate, value, 4 * terms.at(term).standard_error) << term;
    }
    EXPECT_NEAR(summary.dispersion.value(), 1, 0.15);
  }
}

TEST(Glm, TakesDegreeOffsetsOnlyWhereItsCovariatesFallShort) {
  const LogisticModel truth{512};
  ModelOptions options = LogisticModel::options();
  options.degree_offset = DegreeOffset::if_needed;
  int needless = 0;
  for (std::uint64_t seed = 1; seed <= 10; ++seed) {
    EdgeList rows = truth.draw(world(), seed);
    const auto has_offsets = [&] {
      return fit_model(build_graph(world(), rows), truth.attributes(world()), options)
          .summary.matches_degrees;
    };
    needless += has_offsets() ? 1 : 0;
    for (VertexId leaf = 1; world().is_root() && leaf <= 80; ++leaf) {
      rows.source.push_back(0);
      rows.target.push_back(leaf);
    }
    EXPECT_TRUE(has_offsets()) << "with a hub, seed " << seed;
  }
  EXPECT_LE(needless, 2);
}

TEST(Glm, DropsConstantAndCollinearColumnsAndIgnoresUnits) {
  const Graph graph = graph_of(cycle(kVertices) + random_rows(kVertices, 60, 2));
  const VertexAttributes columns = table()
                                       .numbers("constant", [](VertexId) { return 0.1; })
                                       .numbers("empty", [](VertexId) { return std::nan(""); })
                                       .numbers("tiny", [](VertexId id) { return 1e-200 * (height(id) + 9); })
                                       .table;
  const ModelSummary plain = fit_model(graph, columns, {"glm", "side", {"height"}}).summary;
  const ModelSummary full =
      fit_model(graph, columns, {"glm", "side", {"constant", "tiny", "side", "empty", "height"}}).summary;
  std::vector<std::string> dropped;
  for (const DroppedTerm& each : full.dropped) dropped.push_back(each.term);
  EXPECT_THAT(dropped, ElementsAre("constant", "empty", "height", "side=b"));
  ASSERT_EQ(full.coefficients.size(), 1U);
  EXPECT_NEAR(full.coefficients[0].estimate * 1e-200, plain.coefficients[0].estimate, 1e-8);
}

TEST(Glm, MissingValuesAndValuesWithoutEdgesMatchTheirDegrees) {
  EdgeList edges = deal(random_rows(30, 80, 4));
  edges.declared = {30, 31, 32, 33, 34, 35, 99};
  const Graph graph = build_graph(world(), std::move(edges));
  const VertexAttributes columns =
      table()
          .numbers("score", partly_known)
          .texts("state", [](VertexId id) { return id >= 30 ? "gone"
                                                   : id < 9 ? ""
                                                            : "here"; })
          .table;
  const FittedModel fitted = fit_model(graph, columns, {"glm", "", {"score", "state"}});
  Vector excess(3);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId id = graph.ids[vertex];
    const double difference = graph.degree(vertex) - fitted.expectation.factor[vertex];
    excess[0] += id % 5 == 0 || id == 99 ? difference : 0;
    excess[1] += id < 9 || id == 99 ? difference : 0;
    excess[2] += id >= 30 && id < 99 ? std::abs(difference) : 0;
  }
  world().sum_each(excess);
  EXPECT_THAT(excess, testing::Each(testing::DoubleNear(0, 1e-4)));
  EXPECT_EQ(by_term(fitted.summary).count("score (missing)"), 1U);
  ASSERT_EQ(fitted.summary.dropped.size(), 1U);
  EXPECT_EQ(fitted.summary.dropped[0].term, "state=gone");
}

TEST(Glm, ANumberThatMarksTheIsolatedVerticesStillFits) {
  EdgeList edges = deal(cycle(30));
  edges.declared = {30, 31, 32};
  const Graph graph = build_graph(world(), std::move(edges));
  const VertexAttributes columns =
      table().numbers("gone", [](VertexId id) { return id >= 30 ? 1 : 0; }).table;
  const Expectation model = fit_model(graph, columns, {"glm", "", {"gone"}}).expectation;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
    EXPECT_NEAR(model.factor[vertex], graph.degree(vertex), 1e-6);
}

TEST(Glm, RefusesInfiniteValuesAndTooManyTerms) {
  const VertexAttributes columns = AttributeTable(world(), 5000)
                                       .numbers("ratio", [](VertexId id) { return id == 7 ? HUGE_VAL : 1; })
                                       .texts("name", [](VertexId id) { return std::to_string(id); })
                                       .table;
  const Graph graph = graph_of(path(5000));
  EXPECT_THROW(fit_model(graph, columns, {"glm", "", {"ratio"}}), SharedError);
  EXPECT_THROW(fit_model(graph, columns, {"glm", "", {"name"}}), SharedError);
  EXPECT_EQ(fit_model(graph, columns, {"glm", "name", {}}).summary.pair_terms.size(),
            ModelSummary::kMostPairTerms);
}

TEST(Strain, IsTheShareOfPairsAndOfExpectedEdgesAboveTheLimit) {
  const Graph graph = graph_of(star(40) + clique(8) + random_rows(300, 500, 5));
  const Vector degrees = DenseMatrix(graph).row_sums();
  Vector all(2);
  Vector strained(2);
  for (std::size_t i = 0; i < degrees.size(); ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      const double rate = degrees[i] * degrees[j] / static_cast<double>(2 * graph.counts.edges);
      all = {all[0] + 1, all[1] + rate};
      if (rate > Strain::kRate) strained = {strained[0] + 1, strained[1] + rate};
    }
  }
  const Strain strain = fit_model(graph, {}, {}).summary.strain;
  EXPECT_GT(strain.pairs, 0);
  EXPECT_NEAR(strain.pairs, strained[0] / all[0], 1e-12);
  EXPECT_NEAR(strain.edges, strained[1] / all[1], 1e-12);
}

TEST(Roles, ADirectedVertexGetsBothAndABipartiteTargetIsNoSource) {
  const auto rows_of = [](const Graph& graph) { return world().sum(graph.owned()); };
  EdgeList directed = deal(star(4));
  declare_both_roles(directed);
  EXPECT_EQ(rows_of(build_graph(world(), std::move(directed), GraphKind::directed)), 10U);
  EdgeList bipartite = deal(star(4));
  bipartite.declared = {0, 1, 2, 9};
  undeclare_targets(world(), bipartite);
  EXPECT_EQ(rows_of(build_graph(world(), std::move(bipartite), GraphKind::bipartite)), 6U);
}

}  // namespace
}  // namespace residua::test
