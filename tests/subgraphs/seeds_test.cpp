#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "subgraphs/planted_trial.hpp"
#include "subgraphs/search/shortlist.hpp"
#include "subgraphs/search/spectral_pools.hpp"
#include "subgraphs/search/weight_levels.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

/// Of the items 0 to 4999, dealt round the ranks.
std::vector<std::uint64_t> shortlisted(const Communicator& comm, std::uint64_t distinct_keys,
                                       std::uint64_t budget) {
  std::vector<float> keys;
  const Share share = even_share(5000, comm);
  for (std::uint64_t item = share.first; item < share.last; ++item)
    keys.push_back(static_cast<float>(item % distinct_keys));
  std::vector<std::uint64_t> items;
  for (const std::uint32_t index : shortlist(
           comm, narrow<std::uint32_t>(keys.size()), budget, [&](std::uint32_t item) { return keys[item]; },
           [](std::uint32_t /*item*/) { return 2U; },
           [&](std::uint32_t item) { return mix_bits(share.first + item); })) {
    items.push_back(share.first + index);
  }
  return comm.gather_all(items);
}

TEST(Shortlist, FillsTheBudgetFromTheTopAndBreaksTiesAlikeOnAnyRanks) {
  const std::vector<std::uint64_t> items = shortlisted(world(), 100, 250);
  ASSERT_EQ(items.size(), 125U);
  for (const std::uint64_t item : items) EXPECT_GE(item % 100, 97U);
  EXPECT_EQ(std::count_if(items.begin(), items.end(), [](std::uint64_t item) { return item % 100 > 97; }),
            100);
  EXPECT_EQ(items, shortlisted(alone(), 100, 250));
  EXPECT_EQ(shortlisted(world(), 2, 100000).size(), 2500U);
}

TEST(SpectralPools, SeparateGroupsThatTheVectorsMix) {
  const Graph graph = graph_of(path(200));
  Panel<double> vectors(graph.owned(), 2);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId id = graph.ids[vertex];
    vectors.row(vertex)[0] = id < 10 ? 0.3 : 0.001;
    vectors.row(vertex)[1] = id < 5 ? 0.3 : id < 10 ? -0.3 : 0;
  }
  const std::vector<Pool> pools = spectral_pools(graph, vectors, squared_row_norms(vectors), 5);
  for (const std::vector<VertexId>& group : {std::vector<VertexId>{0, 1, 2, 3, 4}, {5, 6, 7, 8, 9}}) {
    const auto is_group = [&](const Pool& pool) { return pool.vertices == group; };
    EXPECT_TRUE(world().any(std::any_of(pools.begin(), pools.end(), is_group)));
  }
}

TEST(WeightLevels, HalveInNumberWhateverTheTailAndIgnoreEqualWeights) {
  for (const double power : {0.0, 0.01, 1.0, 5.0}) {
    EdgeList edges = deal(cycle(4096));
    set_weights(edges, 1, [&](VertexId /*source*/, VertexId /*target*/, RandomStream& random) {
      return 0.1 * std::pow(1 - random.uniform(), -power);
    });
    const Graph graph = build_graph(world(), std::move(edges));
    const Buffer<double> levels = weight_levels(graph, Halo(graph), fit_degree_model(graph_of(cycle(4096))));
    for (int level = 1; level <= 6; ++level) {
      const std::int64_t ends = world().sum<std::int64_t>(
          std::count_if(levels.begin(), levels.end(), [&](double value) { return value >= level; }));
      EXPECT_LE(ends, power == 0 ? 0 : 8192 >> level);
      EXPECT_GE(ends, power == 0 ? 0 : 7000 >> level);
    }
  }
}

}  // namespace
}  // namespace residua::test
