#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/error.hpp"
#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using testing::ElementsAre;
using Strings = std::vector<std::string>;

TEST(VertexNames, OnlyShortestIntegersAreTheirOwnIds) {
  EXPECT_EQ(integer_id("0"), 0U);
  EXPECT_EQ(integer_id("4611686018427387903"), kTargetBit - 1);
  for (const char* name :
       {"", "007", "+7", "-7", "7.0", "7 ", "4611686018427387904", "99999999999999999999"}) {
    EXPECT_FALSE(integer_id(name)) << name;
  }
}

TEST(VertexNames, CollisionsAreSettledAlikeOnAnyRanksInAnyOrder) {
  constexpr int kHashBits = 9;
  Strings all;
  for (int name = 0; name < 400; ++name) all.push_back("name " + std::to_string(name));
  VertexNames reference(kHashBits);
  Buffer<VertexId> expected = reference.add(alone(), StringList::of(all));
  const Renumbering changes = reference.settle(alone());
  changes.apply(expected);
  EXPECT_GT(changes.changes.size(), 100U);
  EXPECT_EQ(std::set<VertexId>(expected.begin(), expected.end()).size(), all.size());

  Strings mine = all;
  std::shuffle(mine.begin(), mine.end(), RandomStream(static_cast<std::uint64_t>(world().rank())));
  VertexNames names(kHashBits);
  names.add(world(), StringList::of({mine.begin(), mine.begin() + 50}));
  Buffer<VertexId> ids = names.add(world(), StringList::of(mine));
  names.settle(world()).apply(ids);
  EXPECT_EQ(names.spell(world(), ids), mine);
  EXPECT_EQ(names.find(world(), all), expected);
  EXPECT_EQ(world().sum<std::uint64_t>(names.local().size()), all.size());
  for (const VertexId id : names.local().ids()) EXPECT_EQ(home_rank(id, world().size()), world().rank());

  EXPECT_THAT(names.find(world(), Strings{"12", "stranger", "other"}), ElementsAre(12, kNoVertex, kNoVertex));
  EXPECT_THAT(names.spell(world(), std::vector{expected[3] | kTargetBit, 12 | kTargetBit}),
              ElementsAre("name 3", "12"));
}

TEST(VertexNames, TellApartNamesOfAnyLengthThatDifferInOneByte) {
  Strings all;
  for (std::size_t length = 1; length <= 26; ++length) {
    for (std::size_t place = 0; place <= length; ++place) all.push_back(std::string(length, 'a'));
    for (std::size_t place = 0; place < length; ++place) all[all.size() - 1 - place][place] = 'b';
  }
  Strings twice = all;
  twice.insert(twice.end(), all.begin(), all.end());
  for (const int hash_bits : {9, 62}) {
    VertexNames names(hash_bits);
    names.add(world(), StringList::of(all));
    Buffer<VertexId> ids = names.add(world(), StringList::of(twice));
    names.settle(world()).apply(ids);
    EXPECT_EQ(names.spell(world(), ids), twice);
    EXPECT_EQ(world().sum<std::uint64_t>(names.local().size()), all.size());
  }
}

/// Vertices 0 to 5 have a size and a team, except that 2 has neither value and 3 has no row.
VertexAttributes small_table() {
  VertexAttributes rows{{}, {{"Size", true, {}, {}}, {"team", false, {}, {}}}};
  if (world().rank() == world().size() - 1) {
    rows.ids = {5, 4, 2, 1, 0};
    rows.columns[0].numbers = {10, 9, std::nan(""), 10, -1};
    rows.columns[1].texts = StringList::of({"b", "a", "", "b", "c"});
  }
  return send_attributes_home(world(), std::move(rows));
}

TEST(VertexAttributes, GiveColumnsByOwnedVertex) {
  const VertexAttributes table = small_table();
  EdgeList edges = deal(path(5));
  edges.declared = {5};
  const Graph graph = build_graph(world(), std::move(edges), GraphKind::directed);
  const Buffer<double> sizes = numbers_by_vertex(graph, table, table.find_column("size"));
  const Categories teams = categories_by_vertex(graph, table, table.find_column("3"));
  EXPECT_THAT(teams.labels, ElementsAre("a", "b", "c"));
  EXPECT_THAT(categories_by_vertex(graph, table, 0).labels, ElementsAre("-1", "9", "10"));
  const std::vector<double> expected_sizes = {-1, 10, std::nan(""), std::nan(""), 9, 10};
  const std::vector<std::uint32_t> expected_teams = {2, 1, Categories::kMissing, Categories::kMissing, 0, 1};
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const VertexId id = without_role(graph.ids[vertex]);
    EXPECT_THAT(sizes[vertex], testing::NanSensitiveDoubleEq(expected_sizes[id]));
    EXPECT_EQ(teams.codes[vertex], expected_teams[id]);
  }
  const AttributeCoverage coverage = attribute_coverage(graph, table);
  EXPECT_THAT((std::vector{coverage.vertices_without_row, coverage.rows_without_edges, coverage.example}),
              ElementsAre(1, 1, 5));
  EXPECT_THROW(numbers_by_vertex(graph, table, 1), SharedError);
  EXPECT_THROW(static_cast<void>(table.find_column("age")), SharedError);
}

}  // namespace
}  // namespace residua::test
