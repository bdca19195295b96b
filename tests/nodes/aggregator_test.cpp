#include "nodes/aggregator.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "support/small_graphs.hpp"

namespace residua::nodes {
namespace {

float entry(VertexId id, std::size_t column) { return std::sin(static_cast<float>(id * 31 + column)); }

TEST(Aggregator, MatchesSumsOverTheRows) {
  constexpr std::size_t kWidth = 11;
  const test::Rows rows = test::random_rows(60, 150, 1);
  EdgeList edges = test::deal(rows, true);
  edges.declared.push_back(60);
  const Graph graph = build_graph(test::world(), std::move(edges));
  std::vector<std::vector<double>> weights(61, std::vector<double>(61));
  std::vector<double> strengths(61);
  for (const auto& [source, target, weight] : rows) {
    if (source == target) continue;
    weights[target][source] = weights[source][target] += weight;
    strengths[source] += weight;
    strengths[target] += weight;
  }
  Matrix in(graph.owned(), kWidth);
  for (std::size_t place = 0; place < in.values.size(); ++place)
    in.values[place] = entry(graph.ids[place / kWidth], place % kWidth);
  Aggregator neighbours(graph);
  Matrix sums;
  Matrix means;
  neighbours.sum(in, sums);
  neighbours.mean(in, means);
  neighbours.mean_transposed(in, in);
  for (std::size_t place = 0; place < in.values.size(); ++place) {
    const VertexId id = graph.ids[place / kWidth];
    double sum = 0;
    double spread = 0;
    for (VertexId other = 0; other < 60; ++other) {
      const double term = weights[id][other] * entry(other, place % kWidth);
      sum += term;
      spread += term == 0 ? 0 : term / strengths[other];
    }
    EXPECT_NEAR(sums.values[place], sum, 1e-4);
    EXPECT_NEAR(means.values[place], sum == 0 ? 0 : sum / strengths[id], 1e-5);
    EXPECT_NEAR(in.values[place], spread, 1e-5);
  }
  EXPECT_EQ(neighbours.products(), 3 * kWidth);
}

}  // namespace
}  // namespace residua::nodes
