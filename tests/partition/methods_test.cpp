#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>

#include "partition/cost.hpp"
#include "partition/graphs.hpp"
#include "partition/payoff.hpp"

namespace residua::test {
namespace {

std::map<VertexId, int> gather_parts(const Graph& graph, const Parts& parts) {
  const std::vector<VertexId> ids = graph.comm.gather_all(graph.owned_ids());
  const std::vector<std::uint32_t> all = graph.comm.gather_all(parts);
  std::map<VertexId, int> by_id;
  for (std::size_t vertex = 0; vertex < ids.size(); ++vertex)
    by_id[ids[vertex]] = static_cast<int>(all[vertex]);
  return by_id;
}

LayoutCost cost_of(const Graph& graph, const PartitionOptions& options) {
  return layout_cost(graph, options.grid, partition_graph(graph, options));
}

/// From the definition: who holds each nonzero, and what it needs from whom.
void expect_brute_force_cost(const Rows& rows, const Graph& graph, Grid grid, const Parts& parts) {
  std::map<VertexId, int> part = gather_parts(graph, parts);
  std::set<std::pair<VertexId, VertexId>> nonzeros;
  for (const Row& row : rows) {
    if (row.source != row.target) nonzeros.insert({{row.source, row.target}, {row.target, row.source}});
  }
  std::set<std::pair<VertexId, int>> entries;
  std::set<std::pair<VertexId, int>> sums;
  std::set<std::pair<int, int>> messages;
  std::vector<std::uint64_t> held(static_cast<std::size_t>(grid.parts()));
  for (const auto& [i, j] : nonzeros) {
    const int holder = part[i] % grid.rows + grid.rows * (part[j] / grid.rows);
    ++held[static_cast<std::size_t>(holder)];
    if (holder != part[i] && entries.emplace(i, holder).second) messages.emplace(part[i], holder);
    if (holder != part[j] && sums.emplace(j, holder).second) messages.emplace(holder, part[j]);
  }
  const LayoutCost cost = layout_cost(graph, grid, parts);
  EXPECT_EQ(cost.volume, entries.size() + sums.size());
  EXPECT_EQ(cost.messages, messages.size());
  EXPECT_EQ(cost.max_nonzeros, *std::max_element(held.begin(), held.end()));
  EXPECT_LE(cost.max_messages, grid.rows + grid.columns - 2);
}

TEST(Cost, MatchesTheDefinitionForEveryMethodAndAnyNumberOfParts) {
  const SmallRounds rounds(512);
  std::uint64_t seed = 0;
  for (const MethodEntry& entry : partition_methods()) {
    for (const int parts : {2, 12, 131}) {
      SCOPED_TRACE(std::string(entry.name) + " " + std::to_string(parts));
      // Sometimes there are more parts than vertices, and ranks with none.
      const Rows rows = ++seed % 4 == 0 ? path(3) : random_rows(60, 150, seed) + star(30);
      const Graph graph = graph_of(rows);
      const PartitionOptions options =
          options_for(entry.method, parts, seed % 2 == 0 ? Layout::one_d : Layout::two_d);
      expect_brute_force_cost(rows, graph, options.grid, partition_graph(graph, options));
    }
  }
}

TEST(Cost, OfTheHashIsWhatTheDegreesPredict) {
  const Graph graph = rmat(12, 1);
  const PartitionOptions options = options_for(PartitionMethod::random, 24);
  EXPECT_NEAR(volume_ratio(graph, options.grid, cost_of(graph, options)), 1, 0.02);
}

TEST(Block, CutsTheIdsIntoRanges) {
  const Graph graph = graph_of(path(400));
  int last = 0;
  for (const auto& [id, part] :
       gather_parts(graph, partition_graph(graph, options_for(PartitionMethod::block, 8)))) {
    EXPECT_TRUE(part == last || part == last + 1) << id;
    last = part;
  }
  EXPECT_EQ(last, 7);
}

TEST(Hypergraph, SavesVolumeAndBalancesNonzerosAndVectors) {
  const Graph graph = rmat(11, 2);
  for (const PartitionMethod method : {PartitionMethod::hypergraph, PartitionMethod::fast_hypergraph}) {
    for (const double sample : {1.0, 0.3}) {
      PartitionOptions options = options_for(method, 9, sample < 1 ? Layout::one_d : Layout::two_d);
      options.sample = sample;
      const LayoutCost cost = cost_of(graph, options);
      EXPECT_LT(volume_ratio(graph, options.grid, cost), 0.7);
      EXPECT_LE(std::max(cost.imbalance, cost.vector_imbalance), 1.1);
    }
  }
}

TEST(FastHypergraph, KeepsCliquesWhole) {
  EXPECT_EQ(
      cost_of(graph_of(disjoint_cliques(240, 5)), options_for(PartitionMethod::fast_hypergraph, 4)).volume,
      0);
}

TEST(FastHypergraph, IsTheSameOnAnyNumberOfRanks) {
  // The star's net overflows the counts of a byte, and 150 parts in 1D move on a square board.
  const Rows rows = random_rows(1500, 4000, 3) + star(1200);
  const Graph spread = graph_of(rows);
  const Graph whole = graph_of(rows, alone());
  for (const auto& [parts, layout] : {std::pair(4, Layout::two_d), std::pair(150, Layout::one_d)}) {
    const PartitionOptions options = options_for(PartitionMethod::fast_hypergraph, parts, layout);
    const Parts found = partition_graph(spread, options);
    EXPECT_EQ(gather_parts(spread, found), gather_parts(whole, partition_graph(whole, options)));
    const LayoutCost cost = layout_cost(spread, options.grid, found);
    EXPECT_LT(volume_ratio(spread, options.grid, cost), 0.9);
    EXPECT_TRUE(parts > 4 || cost.imbalance <= 1.1) << cost.imbalance;
  }
}

TEST(Auto, ChoosesTheHashUnlessEnoughProductsAreExpected) {
  const Graph graph = rmat(12, 4);
  const auto choice = [&](int parts, double products, const MachineModel& machine) {
    return choose_method(graph, grid_for(parts), products, machine).method;
  };
  EXPECT_EQ(choice(1, 1e12, {}), PartitionMethod::random);
  EXPECT_EQ(choice(16, 1000, MachineModel::shared_memory()), PartitionMethod::random);
  EXPECT_EQ(choice(16, 1e6, {}), PartitionMethod::fast_hypergraph);
}

}  // namespace
}  // namespace residua::test
