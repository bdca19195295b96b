#include "model/null_graphs.hpp"

#include <gtest/gtest.h>

#include <map>
#include <numeric>

#include "model/attribute_table.hpp"
#include "support/dense_reference.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

constexpr VertexId kVertices = 80;

FittedModel fit(const Graph& graph, const ModelOptions& options) {
  const AttributeTable columns =
      AttributeTable(graph.comm, kVertices)
          .numbers("size", [](VertexId id) { return static_cast<double>(id % 7); })
          .numbers("team", [](VertexId id) { return static_cast<double>(id % 3); });
  return fit_model(graph, columns.table, options);
}

std::vector<double> entries_of(const Graph& graph) {
  DenseMatrix dense(graph);
  return {&dense.at(0, 0), &dense.at(0, 0) + dense.size() * dense.size()};
}

std::vector<LocalId> degrees_of(const Graph& graph) {
  std::vector<LocalId> degrees(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) degrees[vertex] = graph.degree(vertex);
  return degrees;
}

std::map<std::pair<VertexId, VertexId>, int> edges_between_teams(const Graph& graph) {
  DenseMatrix dense(graph);
  const auto team = [&](std::size_t row) {
    return without_role(dense.ids()[row]) % 3 + (dense.ids()[row] & kTargetBit);
  };
  std::map<std::pair<VertexId, VertexId>, int> counts;
  for (std::size_t i = 0; i < dense.size(); ++i) {
    for (std::size_t j = 0; j < dense.size(); ++j) counts[{team(i), team(j)}] += dense.at(i, j) > 0 ? 1 : 0;
  }
  return counts;
}

TEST(NullGraphs, KeepWhatTheFitMatchedAndAreTheSameOnAnyRankCount) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    for (const ModelOptions& options :
         {ModelOptions{"block", "team", {}}, ModelOptions{"glm", "team", {"size"}}}) {
      const Rows rows = random_rows(kVertices, 300, 6);
      const bool weighted = kind != GraphKind::directed;
      const Graph graph = build_graph(world(), deal(rows, weighted), kind);
      const Graph drawn = NullGraphs(graph, fit(graph, options), 1).draw(2);
      EXPECT_EQ(drawn.counts.repeats + drawn.counts.loops, 0U);
      EXPECT_EQ(edges_between_teams(drawn), edges_between_teams(graph));
      EXPECT_EQ(world().any(degrees_of(drawn) != degrees_of(graph)), options.name == "glm");
      EXPECT_NE(entries_of(drawn), entries_of(graph));

      const Graph whole = build_graph(alone(), deal(rows, weighted, alone()), kind);
      EXPECT_EQ(entries_of(drawn), entries_of(NullGraphs(whole, fit(whole, options), 1).draw(2)));
    }
  }
}

TEST(NullGraphs, AClassOfEdgesThatSpansRanksIsDrawnAlike) {
  const auto fingerprint = [](const Communicator& comm) {
    const Graph graph = graph_of(random_rows(3000, 10000, 1), comm);
    const Graph drawn = NullGraphs(graph, fit_model(graph, {}, {}), 1).draw(0);
    std::uint64_t sum = 0;
    for (LocalId vertex = 0; vertex < drawn.owned(); ++vertex) {
      for (const LocalId other : drawn.neighbours(vertex))
        sum += mix_bits(drawn.ids[vertex] << 20 | drawn.ids[other]);
    }
    return comm.sum(sum);
  };
  EXPECT_EQ(fingerprint(world()), fingerprint(alone()));
}

// Of the 70 graphs on six vertices that all have degree 2, 10 are two triangles and 60 are a hexagon.
TEST(NullGraphs, AreUniformOverTheGraphsWithTheseDegrees) {
  constexpr std::uint64_t kSteps = 700;
  Graph graph = graph_of(cycle(6), alone());
  const FittedModel model = fit_model(graph, {}, {});
  double split = 0;
  for (std::uint64_t step = 0; step < kSteps; ++step) {
    graph = NullGraphs(graph, model, step).draw(0);
    DenseMatrix dense(graph);
    split += dense.at(graph.neighbours(0)[0], graph.neighbours(0)[1]);
  }
  EXPECT_NEAR(split / kSteps, 1.0 / 7, 0.05);
}

TEST(NullGraphs, GiveVerticesEdgesInProportionToTheirFactors) {
  const Graph graph = graph_of(random_rows(2000, 4000, 2), alone());
  FittedModel model = fit_model(graph, {}, {"uniform", "", {}});
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
    model.expectation.factor[vertex] = vertex % 2 == 0 ? 3 : 1;
  const std::vector<LocalId> degrees = degrees_of(NullGraphs(graph, model, 1).draw(0));
  double heavy = 0;
  for (std::size_t vertex = 0; vertex < degrees.size(); vertex += 2) heavy += degrees[vertex];
  EXPECT_NEAR(heavy / std::accumulate(degrees.begin(), degrees.end(), 0.0), 0.75, 0.02);
}

}  // namespace
}  // namespace residua::test
