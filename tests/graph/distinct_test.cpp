#include "graph/distinct.hpp"

#include <gtest/gtest.h>

#include <set>

#include "graph/counts.hpp"
#include "support/world.hpp"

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
