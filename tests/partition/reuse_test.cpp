#include "partition/reuse.hpp"

#include <gtest/gtest.h>

#include <cmath>

#include "partition/graphs.hpp"

namespace residua::test {
namespace {

/// The edges among a random `share` of the vertices; a larger share has all those of a smaller.
Graph among_first(const EdgeList& all, double share) {
  const auto present = [&](VertexId id) { return RandomKey(1, "arrival").stream(id).uniform() < share; };
  EdgeList some;
  for (std::size_t row = 0; row < all.size(); ++row) {
    if (!present(all.source[row]) || !present(all.target[row])) continue;
    some.source.push_back(all.source[row]);
    some.target.push_back(all.target[row]);
  }
  return build_graph(world(), std::move(some));
}

Graph reshuffled(EdgeList edges, VertexId vertices) {
  for (Buffer<VertexId>* ids : {&edges.source, &edges.target}) {
    for (VertexId& id : *ids) id = (id * 1237 + 5) % vertices;
  }
  return build_graph(world(), std::move(edges));
}

TEST(Reuse, FollowsAGrowingGraphWithOneCallOfZoltanUntilItIsReshuffled) {
  const EdgeList all = rmat_edges(11, 5);
  const PartitionOptions options = options_for(PartitionMethod::hypergraph, 4);
  PartitionKeeper keeper(options);
  for (int left = 6; left >= 0; --left) {
    keeper.update(among_first(all, std::pow(1.05, -left)));
    EXPECT_EQ(keeper.last_step().new_vertices > 0, left < 6);
  }
  EXPECT_EQ(keeper.zoltan_calls(), 1);
  const Graph whole = among_first(all, 1);
  EXPECT_LT(keeper.last_step().cost.volume * 100,
            layout_cost(whole, options.grid, partition_graph(whole, options)).volume * 115);

  PartitionKeeper thrifty = keeper;
  thrifty.update(reshuffled(all, 2048), Horizon{1, {}});
  EXPECT_EQ(thrifty.last_step().action, ReuseAction::kept);
  EXPECT_GT(thrifty.last_step().drift, 0.3);
  keeper.update(reshuffled(all, 2048), Horizon{1e12, {}});
  EXPECT_EQ(keeper.last_step().action, ReuseAction::remade);
  EXPECT_EQ(keeper.zoltan_calls(), 2);
}

TEST(Reuse, PlacesNewVerticesWithTheirNeighboursAndRemembersAbsentOnes) {
  const Rows cliques = disjoint_cliques(240, 5);
  Rows leaves;
  for (VertexId leaf = 0; leaf < 20; ++leaf) leaves.push_back({50 * leaf, 5000 + leaf});
  PartitionKeeper keeper(options_for(PartitionMethod::fast_hypergraph, 4));
  keeper.update(graph_of(cliques));
  keeper.update(graph_of(disjoint_cliques(230, 5)));
  keeper.update(graph_of({}));
  keeper.update(graph_of(cliques + leaves));
  EXPECT_EQ(keeper.last_step().new_vertices, 20);
  EXPECT_LE(keeper.last_step().cost.volume, 4);
}

TEST(Reuse, CarriesAPartitionToOtherGrids) {
  const Graph graph = rmat(11, 6);
  PartitionKeeper first(options_for(PartitionMethod::fast_hypergraph, 6));
  first.update(graph);
  for (const int parts : {2, 5, 9}) {
    const PartitionOptions options = options_for(PartitionMethod::fast_hypergraph, parts);
    PartitionKeeper next(options, first.known());
    const LayoutCost cost = layout_cost(graph, options.grid, next.update(graph));
    EXPECT_EQ(next.last_step().action, ReuseAction::repaired);
    EXPECT_LT(volume_ratio(graph, options.grid, cost), 0.75);
    EXPECT_LE(cost.imbalance, 1.1);
  }
}

}  // namespace
}  // namespace residua::test
