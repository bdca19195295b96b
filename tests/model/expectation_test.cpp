#include <gmock/gmock.h>

#include <map>

#include "core/error.hpp"
#include "linalg/sparse_matrix.hpp"
#include "model/attribute_table.hpp"
#include "model/models.hpp"
#include "model/residual.hpp"
#include "support/dense_reference.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

constexpr VertexId kVertices = 60;
constexpr std::array kKinds = {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite};

/// Every seventh vertex has no team.
std::string team_of(VertexId id) { return id % 7 == 0 ? "" : "team " + std::to_string(id % 4); }

VertexAttributes teams() { return AttributeTable(world(), kVertices).texts("team", team_of).table; }

/// A - E[A] from the definition: factors by vertex, scaled to match the weight between every two groups.
DenseMatrix residual_by_definition(const Graph& graph, const std::string& model) {
  DenseMatrix matrix(graph);
  const std::vector<double> factors =
      model == "uniform" ? std::vector<double>(matrix.size(), 1) : matrix.row_sums();
  std::vector<std::string> groups;
  for (const VertexId id : matrix.ids()) {
    groups.push_back((is_target(id) ? "to " : "from ") + (model == "block" ? team_of(without_role(id)) : ""));
  }
  std::map<std::string, double> totals;
  std::map<std::string, double> between;
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    totals[groups[i]] += factors[i];
    for (std::size_t j = 0; j < matrix.size(); ++j) between[groups[i] + groups[j]] += matrix.at(i, j);
  }
  for (std::size_t i = 0; i < matrix.size(); ++i) {
    for (std::size_t j = 0; j < matrix.size(); ++j) {
      matrix.at(i, j) -=
          factors[i] * factors[j] * between[groups[i] + groups[j]] / (totals[groups[i]] * totals[groups[j]]);
    }
  }
  return matrix;
}

TEST(Expectation, EachOperatorIsTheDenseResidual) {
  for (const GraphKind kind : kKinds) {
    for (const std::string name : {"uniform", "degree", "block"}) {
      for (const bool weighted : {false, true}) {
        SCOPED_TRACE(name + " " + std::to_string(static_cast<int>(kind)));
        const Graph graph = build_graph(world(), deal(random_rows(kVertices, 200, 3), weighted), kind);
        const Expectation model =
            fit_model(graph, teams(), {name, name == "block" ? "team" : "", {}}).expectation;
        const DenseMatrix dense = residual_by_definition(graph, name);
        EigenOptions options;
        options.tolerance = 1e-9;
        const Eigenpairs pairs = largest_eigenpairs(SparseMatrix(distribute(graph, grid_for(world().size()))),
                                                    residual_terms(graph, model, Scaling::none), options);
        dense.expect_eigenpairs(graph, pairs, dense.eigenvalues(), options);
      }
    }
  }
}

TEST(Expectation, ThousandsOfCategoriesKeepOnlyThePairsThatEdgesJoin) {
  const Graph graph = graph_of(path(6000));
  const AttributeTable pairs =
      AttributeTable(world(), 6000).texts("pair", [](VertexId id) { return std::to_string(id / 2); });
  const Expectation model = fit_model(graph, pairs.table, {"auto", "pair", {}}).expectation;
  EXPECT_EQ(model.groups(), 3000U);
  EXPECT_EQ(model.coupling.columns.size(), 3000U + 2 * 2999);
}

TEST(Expectation, OptionsThatAModelCannotUseAreRefused) {
  const Graph graph = graph_of(path(5));
  EXPECT_THROW(fit_model(graph, teams(), {"block", "", {}}), SharedError);
  EXPECT_THROW(fit_model(graph, teams(), {"degree", "team", {}}), SharedError);
  EXPECT_THROW(fit_model(graph, teams(), {"block", "team", {"team"}}), SharedError);
  EXPECT_THROW(fit_model(graph, teams(), {"auto", "absent", {}}), SharedError);
  EXPECT_THROW(fit_model(graph, teams(), {"other", "", {}}), SharedError);
}

}  // namespace
}  // namespace residua::test
