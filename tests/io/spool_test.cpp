#include <fmt/format.h>
#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/write_graph.hpp"

namespace residua::test {
namespace {

GraphData read_spooled(const std::vector<std::string>& paths, ReadOptions options) {
  options.spool = true;
  const SmallRounds small(64);
  return read_graph(world(), paths, options);
}

void expect_same_when_spooled(const std::vector<std::string>& paths, const ReadOptions& options) {
  const GraphData plain = read_graph(world(), paths, options);
  GraphData spooled = read_spooled(paths, options);
  EXPECT_GT(world().sum(spooled.spool.size()), plain.facts.rows / 2);
  EXPECT_EQ(spooled.facts.rows, plain.facts.rows);
  spooled.spool.take_back([](double /*time*/) { return true; }, spooled.edges);
  EXPECT_EQ(rows_of(spooled), rows_of(plain));
  EXPECT_EQ(declared_of(spooled), declared_of(plain));
}

std::string timed_table(const std::string& head) {
  std::string text = head;
  for (int row = 0; row < 200; ++row)
    text += fmt::format("v{} {} {} {}\n", row % 23, row % 17, 1 + row % 5, row * 37 % 101);
  return text;
}

TEST(SpooledReading, GivesTheSameRowsFromTablesSomeOfWhichAreMirrored) {
  const Folder folder;
  ReadOptions options = flags("weight=3 time=4");
  options.kind = GraphKind::directed;
  options.attributes = folder.write("a.csv", "id,team\nv3,red\nlonely,blue\n");
  expect_same_when_spooled({folder.write("a", timed_table("")), folder.write("b", timed_table("% sym\n")),
                            folder.write("c", timed_table(""))},
                           options);
}

TEST(SpooledReading, GivesTheSameRowsFromDocuments) {
  const Folder folder;
  std::string text = "graph [\n";
  for (int row = 0; row < 200; ++row)
    text += fmt::format("edge [ source {} target {} when {} ]\n", row % 23, row % 17, row * 37 % 101);
  expect_same_when_spooled({folder.write("g.gml", text + "]\n")}, flags("time=when"));
}

TEST(SpooledReading, RenumbersStoredNamesAndVerifiesChecksums) {
  const Folder folder;
  GraphData graph;
  graph.names = VertexNames(6);
  Strings names;
  for (int name = 0; name < 2000; ++name) names.push_back("v" + std::to_string(name * 7 % 40));
  graph.edges.source = graph.names.add(world(), StringList::of(names));
  graph.names.settle(world()).apply(graph.edges.source);
  graph.edges.target.assign(graph.edges.source.rbegin(), graph.edges.source.rend());
  graph.edges.timed = true;
  for (std::size_t row = 0; row < names.size(); ++row) graph.edges.time.push_back(row % 2 == 0 ? 0.1 : 7);
  write_graph(world(), folder.path("g.h5"), graph);
  write_graph(world(), folder.path("shards"), graph, 3);
  expect_same_when_spooled({folder.path("shards")}, flags("time=time"));

  std::string bytes = folder.read("g.h5");
  bytes[bytes.find("\x9a\x99\x99\x99\x99\x99\xb9\x3f")] ^= 1;  // The first 0.1.
  EXPECT_THAT(refusal([&] { read_spooled({folder.write("bad.h5", bytes)}, flags("time=time")); }),
              testing::HasSubstr("/edges/time does not match its checksum"));
}

}  // namespace
}  // namespace residua::test
