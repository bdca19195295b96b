#include "graph/neighbourhoods.hpp"

#include <gtest/gtest.h>

#include <map>

#include "graph/halo.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using Neighbours = std::map<VertexId, double>;

Buffer<std::uint32_t> degrees_of(const Graph& graph) {
  Buffer<std::uint32_t> degree;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) degree.push_back(graph.degree(vertex));
  Halo(graph).extend(degree);
  return degree;
}

std::map<VertexId, Neighbours> neighbours_in(const Rows& rows) {
  std::map<VertexId, Neighbours> all;
  for (const Row& row : rows) {
    if (row.source == row.target) continue;
    all[row.source][row.target] += row.weight;
    all[row.target][row.source] += row.weight;
  }
  return all;
}

/// Each rank asks for another third of the ids, with repeats, and for some that no vertex has.
std::vector<Slot> fetch_some(Neighbourhoods& rows, VertexId ids) {
  std::vector<Slot> wanted;
  for (auto id = static_cast<VertexId>(world().rank()); id < 2 * ids; id += 3)
    wanted.push_back(rows.slot(id % ids));
  rows.fetch(wanted);
  return wanted;
}

TEST(Neighbourhoods, HoldTheRowsOfTheEdgeList) {
  const SmallRounds rounds(4096);
  const Rows list = random_rows(900, 3000, 1);
  auto expected = neighbours_in(list);
  const Graph graph = build_graph(world(), deal(list, true));
  const Buffer<std::uint32_t> degree = degrees_of(graph);
  const std::vector<double> factor(graph.owned_ids().begin(), graph.owned_ids().end());
  Neighbourhoods rows(graph, {degree, factor, {}});
  fetch_some(rows, 100);
  for (const Slot vertex : fetch_some(rows, 910)) {
    const Neighbourhoods::Row row = rows.row(vertex);
    ASSERT_EQ(row.neighbours.size(), expected[rows.id(vertex)].size());
    std::size_t entry = 0;
    for (const auto& [id, weight] : expected[rows.id(vertex)]) {
      EXPECT_EQ(row.factor, rows.id(vertex));
      EXPECT_EQ(rows.id(row.neighbours[entry]), id);
      EXPECT_EQ(rows.degree(row.neighbours[entry]), expected[id].size());
      EXPECT_NEAR(row.weight(entry++), weight, 1e-5);
    }
  }
}

TEST(Neighbourhoods, MergeTheRolesOfADirectedGraph) {
  const Rows list = random_rows(40, 300, 2);
  auto expected = neighbours_in(list);
  const Graph graph = build_graph(world(), deal(list), GraphKind::directed);
  const Buffer<std::uint32_t> degree = degrees_of(graph);
  Neighbourhoods rows(graph, {degree, {}, {}, 512, true});
  for (const Slot vertex : fetch_some(rows, 40)) {
    Neighbours found;
    for (const Slot other : rows.row(vertex).neighbours)
      found[rows.id(other)] = expected[rows.id(vertex)][rows.id(other)];
    EXPECT_EQ(found.size(), rows.row(vertex).neighbours.size());
    EXPECT_EQ(found, expected[rows.id(vertex)]);
    EXPECT_EQ(found.size(), neighbours_in(list)[rows.id(vertex)].size());
  }
}

TEST(Neighbourhoods, CutAHubDownToItsPeersAndOneSample) {
  Rows list = {{0, 1}};
  for (VertexId leaf = 2; leaf < 2002; ++leaf) list.insert(list.end(), {{0, leaf}, {1, leaf}});
  const auto hub_row = [&](const Communicator& comm) {
    const Graph graph = graph_of(list, comm);
    const Buffer<std::uint32_t> degree = degrees_of(graph);
    Neighbourhoods rows(graph, {degree, {}, {}, 100});
    const std::vector<Slot> hub = {rows.slot(0)};
    rows.fetch(hub);
    EXPECT_EQ(rows.degree(hub[0]), 2001U);
    EXPECT_EQ(rows.row(hub[0]).sampling, 20);
    std::vector<VertexId> ids;
    for (const Slot other : rows.row(hub[0]).neighbours) ids.push_back(rows.id(other));
    return ids;
  };
  const std::vector<VertexId> ids = hub_row(world());
  EXPECT_EQ(ids, hub_row(alone()));
  EXPECT_EQ(ids.at(0), 1U);
  EXPECT_NEAR(static_cast<double>(ids.size()), 100, 35);
}

}  // namespace
}  // namespace residua::test
