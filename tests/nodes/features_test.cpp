#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <cmath>

#include "core/error.hpp"
#include "nodes/feature_matrix.hpp"
#include "nodes/tables.hpp"
#include "support/small_graphs.hpp"

namespace residua::nodes {
namespace {

using testing::ElementsAre;

VertexAttributes mixed_table(const Graph& graph) {
  return test::TableOf(graph)
      .numbers("size", [](VertexId id) { return id % 7 == 0 ? NAN : static_cast<double>(id * id); })
      .numbers("same", [](VertexId) { return 4; })
      .numbers("empty", [](VertexId id) { return id % 2 == 0 ? NAN : INFINITY; })
      .numbers("word", [](VertexId id) { return id % 50 == 3; })
      .numbers("vast", [](VertexId id) { return (static_cast<double>(id % 3) - 1) * 1.7e308; })
      .texts("name", [](VertexId id) { return "n" + std::to_string(id); })
      .texts("town", [](VertexId id) { return id < 5 ? "" : "t" + std::to_string(id < 99 ? 77 : id % 40); });
}

TEST(Features, SortsColumnsByWhatTheyHold) {
  const Graph graph = test::graph_of(test::cycle(300));
  const Features features = make_features(graph, mixed_table(graph));
  EXPECT_THAT(features.constant, ElementsAre("same", "empty"));
  EXPECT_THAT(features.identifiers, ElementsAre("name"));
  ASSERT_EQ(features.columns.size(), 4U);
  EXPECT_EQ(features.columns[0].kind, FeatureKind::number);
  EXPECT_EQ(features.columns[0].known, 257U);
  EXPECT_EQ(features.columns[1].kind, FeatureKind::flag);
  const Feature& town = features.columns[3];
  EXPECT_EQ(town.kind, FeatureKind::category);
  EXPECT_EQ(town.labels.size(), 41U);
  EXPECT_EQ(town.labels[0], "t77");
  EXPECT_EQ(town.counts[0], 94U);
}

TEST(Features, TakesTheColumnsThatWereChosen) {
  const Graph graph = test::graph_of(test::cycle(300));
  const Features features = make_features(graph, mixed_table(graph), {{"size", "vast"}, {"size"}, {"vast"}});
  ASSERT_EQ(features.columns.size(), 1U);
  EXPECT_EQ(features.columns[0].labels.size(), 3U);
  EXPECT_THROW(make_features(graph, mixed_table(graph), {{"absent"}, {}, {}}), SharedError);
}

TEST(FeatureMatrix, HoldsZScoresThatGiveTheValuesBack) {
  const Graph graph = test::graph_of(test::cycle(300));
  const Features features = make_features(graph, mixed_table(graph));
  const FeatureMatrix matrix = feature_matrix(graph, features);
  ASSERT_EQ(matrix.columns.size(), 3 + FeatureMatrix::kMostCategoryColumns);
  for (std::size_t place = 0; place < matrix.columns.size(); ++place) {
    const MatrixColumn& column = matrix.columns[place];
    const Feature& feature = features.columns[column.feature];
    double sum = 0;
    double squares = 0;
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      const double entry = matrix.values.row(vertex)[place];
      sum += entry;
      squares += entry * entry;
      EXPECT_EQ(matrix.is_known(vertex, place), !std::isnan(feature.values[vertex]));
      if (place >= 3 || !matrix.is_known(vertex, place)) continue;
      EXPECT_NEAR(entry, (feature.values[vertex] - column.mean) / column.deviation, 1e-5);
    }
    EXPECT_NEAR(graph.comm.sum(sum), 0, 1e-3);
    EXPECT_NEAR(graph.comm.sum(squares), static_cast<double>(feature.known), 1e-3);
  }
}

}  // namespace
}  // namespace residua::nodes
