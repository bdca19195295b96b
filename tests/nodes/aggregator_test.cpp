#include "nodes/aggregator.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "support/small_graphs.hpp"

namespace residua::nodes {
namespace {

double entry(VertexId id, std::size_t column) { return std::sin(static_cast<double>(id * 31 + column)); }

TEST(Aggregator, MatchesSumsOverTheRows) {
  const test::Rows rows = test::random_rows(60, 150, 1);
  EdgeList edges = test::deal(rows, true);
  edges.declared.push_back(60);
  const Graph graph = build_graph(test::world(), std::move(edges));
  std::vector<std::vector<double>> weights(61, std::vector<double>(61));
  double greatest = 0;
  for (const auto& [source, target, weight] : rows) {
    if (source == target) continue;
    weights[target][source] = weights[source][target] += weight;
    greatest = std::max(greatest, weights[source][target]);
  }
  Aggregator neighbours(graph);
  for (const std::size_t width : {1U, 2U, 3U, 8U, 13U}) {
    Precise panel(graph.owned(), width);
    for (std::size_t place = 0; place < panel.values.size(); ++place)
      panel.values[place] = entry(graph.ids[place / width], place % width);
    neighbours.sum(panel, panel);
    for (std::size_t place = 0; place < panel.values.size(); ++place) {
      double sum = 0;
      for (VertexId other = 0; other < 60; ++other)
        sum += weights[graph.ids[place / width]][other] * entry(other, place % width);
      EXPECT_NEAR(panel.values[place], sum / greatest, 1e-12);
    }
  }
  EXPECT_EQ(neighbours.products(), 27U);
}

}  // namespace
}  // namespace residua::nodes
