#include <fmt/format.h>
#include <gtest/gtest.h>

#include <numeric>

#include "graph/fingerprint.hpp"
#include "io/files.hpp"
#include "io/store.hpp"
#include "io/write_graph.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

std::string random_text(std::uint64_t seed) {
  std::string text;
  for (const Row& row : random_rows(300, 500, seed))
    text += fmt::format("{} {} {}\n", row.source, row.target, row.weight);
  return text;
}

std::uint64_t fingerprint(const GraphData& graph) {
  std::uint64_t sum = 0;
  graph.for_each_batch(
      [&](const EdgeList& rows) { sum += fingerprint_of(world(), rows, GraphKind::directed); });
  return world().sum(sum);
}

/// Reads the files both ways, and returns whether the rows stayed narrow.
bool reads_narrowly(const Strings& paths, ReadOptions options) {
  const SmallRounds small(512);
  const GraphData expected = read_graph(world(), paths, options);
  options.narrow = true;
  GraphData graph = read_graph(world(), paths, options);
  const bool is_narrow = graph.narrow.in_use;
  EXPECT_EQ(is_narrow ? graph.edges.size() : graph.narrow.size(), 0U);
  EXPECT_EQ(graph.facts.rows, expected.facts.rows);
  EXPECT_EQ(fingerprint(graph), fingerprint(expected));
  if (is_narrow) graph.narrow.give_back(graph.edges, 0);
  EXPECT_EQ(graph.edges.source, expected.edges.source);
  EXPECT_EQ(graph.edges.target, expected.edges.target);
  EXPECT_EQ(graph.edges.weight, expected.edges.weight);
  return is_narrow;
}

TEST(NarrowRows, WidenWhereverAnIdDoesNotFit) {
  const Folder folder;
  for (const std::string id : {"4294967295", "4294967296", "ann"}) {
    const std::string path = folder.write("g.txt", random_text(1) + "7 " + id + " 1\n" + random_text(2));
    for (const char* words : {"", "weight=3"})
      EXPECT_EQ(reads_narrowly({path}, flags(words)), id == "4294967295") << id << " " << words;
  }
}

TEST(NarrowRows, WidenForMirroredRowsAttributesAndLargeDeclaredIds) {
  const Folder folder;
  const std::string text = folder.write("g.txt", random_text(1));
  const std::string matrix =
      folder.write("g.mtx", "%%MatrixMarket matrix coordinate real symmetric\n300 300 2\n2 1 5\n9 4 6\n");
  ReadOptions options = flags("weight=3");
  write_graph(world(), folder.path("g.h5"), read_graph(world(), {text}, options));
  EXPECT_TRUE(reads_narrowly({folder.path("g.h5"), text, matrix}, options));
  options.kind = GraphKind::directed;
  EXPECT_FALSE(reads_narrowly({text, matrix, text}, options));
  for (const std::string node : {"id 3", "id 3 size 4", "id 4294967296"}) {
    const std::string path =
        folder.write("g.gml", "graph [ node [ " + node + " ] edge [ source 1 target 2 ] ]");
    EXPECT_EQ(reads_narrowly({path}, {}), node == "id 3") << node;
  }
}

TEST(NarrowRows, AreWrittenAsOthersAre) {
  const Folder folder;
  const std::string text = folder.write("g.txt", random_text(1));
  ReadOptions options = flags("weight=3");
  const GraphData expected = read_graph(world(), {text}, options);
  options.narrow = true;
  for (const int shards : {0, 3}) {
    GraphData graph = read_graph(world(), {text}, options);
    const std::string path = folder.path(shards == 0 ? "g.h5" : "shards");
    write_narrow_graph(world(), path, graph, shards);
    EXPECT_EQ(rows_of(read_graph(world(), {path}, flags("weight=weight"))), rows_of(expected));
  }
}

TEST(NarrowRows, AreWrittenBeforeTheirPagesGoAndSpareTheirNeighbours) {
  constexpr std::size_t kThird = 1'300'001;
  const Folder folder;
  Buffer<std::uint32_t> values(3 * kThird);
  std::iota(values.begin(), values.end(), 1U);
  const Buffer<std::uint32_t> expected = values;
  StoreWriter store(world(), folder.path("a.h5"), "test");
  for (const std::size_t third : {1, 0, 2})
    store.drain_array(std::to_string(third), {&values[third * kThird], kThird});
  store.commit();
  for (const std::size_t third : {0, 1, 2}) {
    const auto back =
        StoreReader(world(), folder.path("a.h5")).read_array<std::uint32_t>(std::to_string(third));
    EXPECT_TRUE(std::equal(back.begin(), back.end(), &expected[third * kThird])) << third;
  }
}

}  // namespace
}  // namespace residua::test
