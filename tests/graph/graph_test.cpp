#include "graph/graph.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <map>

#include "graph/counts.hpp"
#include "graph/halo.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using Neighbours = std::map<VertexId, std::map<VertexId, double>>;

Neighbours brute_force(const Rows& rows, GraphKind kind, bool weighted) {
  Neighbours all;
  for (const Row& row : rows) {
    const VertexId target = row.target | (kind == GraphKind::undirected ? 0 : kTargetBit);
    all[row.source];
    if (row.source == row.target && kind != GraphKind::bipartite) continue;
    double& weight = all[row.source][target];
    all[target][row.source] = weight = weighted ? weight + row.weight : 1;
  }
  return all;
}

void expect_equal(const Graph& graph, Neighbours expected) {
  EXPECT_EQ(world().sum<std::size_t>(graph.owned()), expected.size());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    std::map<VertexId, double>& row = expected[graph.ids[vertex]];
    EXPECT_EQ(home_rank(graph.ids[vertex], world().size()), world().rank());
    EXPECT_EQ(graph.degree(vertex), row.size());
    EXPECT_TRUE(std::is_sorted(graph.neighbours(vertex).begin(), graph.neighbours(vertex).end()));
    std::uint64_t entry = graph.adjacency->offsets[vertex];
    for (const LocalId neighbour : graph.neighbours(vertex)) {
      EXPECT_NEAR(graph.adjacency->weight(entry++), row[graph.ids[neighbour]], 1e-12);
    }
  }
}

TEST(BuildGraph, MatchesBruteForceForEveryKindAndIdRange) {
  const SmallRounds rounds(256);
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Rows rows = random_rows(seed < 6 ? 30 : 1500, seed < 6 ? 200 : 1500, seed);
    const VertexId stride = seed % 4 < 2 ? 1 : VertexId{1} << 40;
    for (Row& row : rows) row = {row.source * stride, row.target * stride, row.weight};
    const auto kind = static_cast<GraphKind>(seed % 3);
    const bool weighted = seed % 2 == 1;
    const Graph graph = build_graph(world(), deal(rows, weighted), kind);
    expect_equal(graph, brute_force(rows, kind, weighted));
    const GraphCounts counts = count_graph(world(), deal(rows, weighted), kind);
    EXPECT_EQ(counts.vertices, graph.counts.vertices);
    EXPECT_EQ(counts.edges, graph.counts.edges);
    EXPECT_EQ(counts.loops, graph.counts.loops);
    EXPECT_EQ(counts.repeats, graph.counts.repeats);
  }
}

TEST(BuildGraph, CountsWhatItLeftOut) {
  EdgeList edges = deal({{1, 2}, {2, 1}, {1, 2}, {3, 3}, {4, 5, 0}}, true);
  edges.declared = {2, 9};
  const GraphCounts counts = build_graph(world(), edges).counts;
  EXPECT_EQ(counts.vertices, 6U);
  EXPECT_EQ(counts.connected, 2U);
  EXPECT_EQ(counts.edges, 1U);
  EXPECT_EQ(counts.loops, 1U);
  EXPECT_EQ(counts.repeats, 2U);
  EXPECT_EQ(counts.weightless, 1U);
  const GraphCounts directed = build_graph(world(), edges, GraphKind::directed).counts;
  EXPECT_EQ(directed.vertices, 6U);
  EXPECT_EQ(directed.edges, 2U);
}

TEST(BuildGraph, AcceptsNoRows) { EXPECT_EQ(graph_of({}).counts.vertices, 0U); }

TEST(Halo, GivesGhostsTheirOwnersValues) {
  const Graph graph = graph_of(random_rows(300, 400, 1));
  Buffer<VertexId> values(graph.owned_ids().begin(), graph.owned_ids().end());
  Halo(graph).extend(values);
  EXPECT_EQ(values, graph.ids);
}

}  // namespace
}  // namespace residua::test
