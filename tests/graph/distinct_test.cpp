#include "graph/distinct.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <set>

#include "graph/counts.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

/// Keys that few values of their first word share out badly: over ranks, over buckets and over slots.
TEST(DistinctKeys, MatchASetHoweverTheyCrowd) {
  for (const std::uint64_t firsts : {std::uint64_t{1}, std::uint64_t{300}, std::uint64_t{1} << 40}) {
    RandomStream random(firsts);
    std::set<std::array<std::uint64_t, 2>> expected;
    std::array<Buffer<std::uint64_t>, 2> columns;
    for (int row = 0; row < 40000; ++row) {
      const std::array<std::uint64_t, 2> key = {mix_bits(random.below(firsts)), random.below(200)};
      expected.insert(key);
      // The last of several ranks has no rows.
      if (row % std::max(world().size() - 1, 1) != world().rank()) continue;
      columns[0].push_back(key[0]);
      columns[1].push_back(key[1]);
    }
    DistinctKeys<2> keys(world(), columns[0].size(), {columns[0].data(), columns[1].data()});
    const auto make_key = [&](std::size_t row, auto& key) {
      key = {columns[0][row], columns[1][row]};
      return true;
    };
    EXPECT_EQ(keys.count(make_key), expected.size());
  }
}

TEST(CountGraph, GivesNarrowRowsTheCountsOfTheGraph) {
  for (std::uint64_t seed = 0; seed < 12; ++seed) {
    Rows rows = random_rows(seed < 6 ? 40 : 1000, seed < 6 ? 600 : 70000, seed);
    const VertexId stride = seed % 4 < 2 ? 1 : 4'000'000;
    for (Row& row : rows) row = {row.source * stride, row.target * stride, std::floor(row.weight)};
    const auto kind = static_cast<GraphKind>(seed % 3);
    EdgeList edges = deal(rows, seed % 2 == 1);
    if (world().is_root()) edges.declared = {0, 1001, 1073 * stride};
    if (kind == GraphKind::bipartite) edges.declared.push_back(1002 | kTargetBit);
    const GraphCounts expected = build_graph(world(), edges, kind).counts;
    NarrowRows narrow;
    ASSERT_TRUE(narrow.take(edges));
    // In such rounds, keys are sent first and put in their buckets afterwards, as among many ranks.
    const SmallRounds rounds(seed < 6 ? 8 : round_bytes());
    const GraphCounts counts = count_graph(world(), narrow, edges.declared, kind);
    const auto all = [](const GraphCounts& of) {
      return std::vector{of.vertices, of.edges, of.loops, of.weightless, of.repeats};
    };
    EXPECT_EQ(all(counts), all(expected)) << "seed " << seed;
  }
}

TEST(CountGraph, AddsIntegersToTheNamedVerticesThatItIsTold) {
  for (const VertexId integers : {VertexId{3}, VertexId{500}}) {
    EdgeList edges;
    for (VertexId row = 0; row < 500; ++row) {
      edges.source.push_back(kNamedBit | row);
      edges.target.push_back(row < integers ? row : kNamedBit);
    }
    const GraphCounts counts = count_graph(world(), edges, GraphKind::directed, 500);
    EXPECT_EQ(counts.vertices, 500 + integers);
    EXPECT_EQ(counts.edges, 500U);
  }
}

}  // namespace
}  // namespace residua::test
