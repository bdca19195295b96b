#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <sstream>

#include "graph/counts.hpp"
#include "io/files.hpp"
#include "io/graphml_writer.hpp"
#include "io/table.hpp"
#include "io/write_graph.hpp"

namespace residua::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(MatrixMarket, NeverTakesTheSizeForAnEdge) {
  expect_cases(
      {
          {"values", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 .5\n3 1 2\n", "weight=3",
           "1>2:0.5 | 3>1:2"},
          {"one %", "%MatrixMarket matrix coordinate pattern symmetric\n3 3 1\n2 1\n", "", "2>1"},
          {"both arcs", "%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n2 1\n3 3\n", "directed",
           "1>2 | 2>1 | 3>3"},
          {"no size", "%%MatrixMarket matrix coordinate integer general\n2 1 5\n3 2 1\n", "", "2>1 | 3>2"},
          {"size in a comment", "%%MatrixMarket matrix coordinate pattern general\n%3 3 2\n1 2\n2 3\n", "",
           "1>2 | 2>3"},
          {"no banner", "3 3 2\n1 2\n2 3\n", "", "1>2 | 2>3"},
          {"a plain list", "0 1 1\n1 2 1\n", "", "0>1 | 1>2"},
          {"no entries", "%%MatrixMarket matrix coordinate real general\n3 3 0\n", "", ""},
          {"cut short", "%%MatrixMarket matrix coordinate real general\n3 3 3\n1 2 1\n", "",
           "!g.mtx:2:...promises 3"},
          {"out of range", "%%MatrixMarket matrix coordinate real general\n3 3 2\n1 2 1\n4 1 1\n", "",
           "!g.mtx:4: \"4\""},
          {"dense", "%%MatrixMarket matrix array real general\n1 1\n5\n", "", "!coordinate"},
          {"a vast size", "%%MatrixMarket matrix coordinate pattern general\n9000000000 9000000000 1\n1 2\n",
           "", "!limit"},
      },
      "g.mtx");
  const Folder folder;
  const GraphData graph = read_graph(
      world(), {folder.write("g", "%%MatrixMarket matrix coordinate pattern general\n3 5 1\n1 5\n")});
  EXPECT_EQ(graph.kind_hint, KindHint::bipartite);
  EXPECT_EQ(build_graph(world(), graph.edges, GraphKind::bipartite).counts.vertices, 3U + 5U);
  write_graph(world(), folder.path("g.h5"), graph, 2);
  const GraphData stored = read_graph(world(), {folder.path("g.h5")});
  EXPECT_EQ(count_graph(world(), stored.edges, GraphKind::bipartite).vertices, 3U + 5U);
}

TEST(Metis, CountsLinesAsVertices) {
  expect_cases(
      {
          {"an isolated vertex", "% c\n4 2\n3\n\n% c\n1 4\n3\n", "", "1>3 | 3>4"},
          {"weights", "2 1 011 2\n7 7 2 5\n7 7 1 5\n", "weight=weight", "1>2:5"},
          {"one end only", "3 2\n2 3\n1\n", "", "!only one of its ends"},
          {"an edge list", "1 2\n2 3\n", "", "!g.graph:2:...--input-format edges"},
          {"an edge list by flag", "1 2\n2 3\n", "edges", "1>2 | 2>3"},
      },
      "g.graph");
}

TEST(Gml, ReadsNodesAndEdges) {
  expect_cases({
      {"weights", "graph\n[ edge [ source 1 target \"b&#233;\" value 2 ] # c\n edge [ source 1 target 3 ] ]",
       "weight=value", "1>3:1 | 1>bé:2"},
      {"an unknown weight", "graph [ edge [ source 1 target 2 value 2 ] ]", "weight=w", "!--weight...value"},
      {"cut short", "graph [\n edge [ source 1 target 2 ]\n", "", "!g.txt:3:...cut short"},
      {"no target", "graph [\n\n edge [ source 1 ] ]", "", "!g.txt:3: an edge lacks"},
  });
  std::string deep = "graph [";
  for (int level = 0; level < 100; ++level) deep += " a [";
  EXPECT_THAT(read_all_ways(deep), ElementsAre(HasSubstr("nested deeper")));

  const Folder folder;
  const SmallRounds small(16);
  const GraphData graph =
      read_graph(world(), {folder.write("g",
                                        "graph [ directed 1 node [ id 1 graphics [ x 9 ] ] node [ id 2 n 1.5 "
                                        "] node [ id 3 label \"a &amp; b\" ] ]")});
  EXPECT_THAT(declared_of(graph), ElementsAre("1", "2", "3"));
  EXPECT_THAT(attributes_of(graph.attributes, graph.names), ElementsAre("2.n=1.5", "3.label='a & b'"));
  EXPECT_EQ(graph.kind_hint, KindHint::directed);
}

TEST(Graphml, ReadsKeysDefaultsAndTimes) {
  expect_cases({
      {"a default",
       "<graphml><key id='w' for='edge' attr.name='cost'><default>4</default></key><graph>"
       "<edge source='a' target='b'/><edge source='b' target='c'><data key='w'> 2 "
       "</data></edge></graph></graphml>",
       "weight=cost", "a>b:4 | b>c:2"},
      {"times",
       "<graphml><graph><edge source='a' target='b'><data key='t'>1970-01-02</data></edge></graph></graphml>",
       "time=t", "a>b@86400"},
      {"cut short", "<graphml>\n<graph>\n<edge sou", "", "!g.txt:3:...cut short"},
      {"entities", "<!DOCTYPE g [<!ENTITY a 'b'>]><graphml/>", "", "!entity"},
  });
  std::string deep = "<graphml>";
  for (int level = 0; level < 100; ++level) deep += "<a>";
  EXPECT_THAT(read_all_ways(deep), ElementsAre(HasSubstr("nested deeper")));
}

TEST(Graphml, ReadsBackFoundSets) {
  const Folder folder;
  const std::vector<NamedSubgraph> sets = {{{"<a>", "b&\"c\""}, {{"<a>", "b&\"c\"", 2}}, {{"p_value", 0.5}}},
                                           {{"<a>", "d"}, {{"d", "<a>", 1}}, {}}};
  const GraphData graph = read_graph(world(), {folder.write("g", to_graphml(sets))}, flags("weight=weight"));
  EXPECT_THAT(rows_of(graph), ElementsAre("<a>>b&\"c\":2", "d><a>:1"));
  EXPECT_THAT(attributes_of(graph.attributes, graph.names),
              testing::IsSupersetOf({"<a>.set=1", "<a>.p_value=0.5", "d.set=2", "d.label='d'"}));
}

TEST(Inputs, JoinsFilesAndFolders) {
  const Folder folder;
  folder.write("parts/README.md", "Not a graph at all");
  folder.write("parts/a.csv", "to,from,note\nb,a,x\n");
  folder.write("parts/more/b.txt", "% bip unweighted\nb c\n");
  const GraphData graph = read_graph(world(), {folder.path("parts"), folder.write("c", "c 1\n")});
  EXPECT_THAT(rows_of(graph), ElementsAre("a>b", "b>c", "c>1"));
  EXPECT_EQ(graph.facts.files, 3U);
  EXPECT_THAT(graph.facts.unused_columns, ElementsAre("note"));
  EXPECT_EQ(graph.kind_hint, KindHint::bipartite);
}

TEST(Inputs, NamesWhatItPassesOverAndReadsWhatOnlyStartsAlike) {
  const Folder folder;
  for (const char* name : {"LICENSE-MIT", "readme.txt", ".hidden"})
    folder.write(std::string("d/") + name, "x y\n");
  folder.write("d/licensees.txt", "a b\n");
  const GraphData graph = read_graph(world(), {folder.path("d")});
  EXPECT_THAT(rows_of(graph), ElementsAre("a>b"));
  EXPECT_THAT(graph.facts.remarks, ElementsAre("passed over: LICENSE-MIT, readme.txt"));
}

TEST(Inputs, AHeaderOfOneCellSaysNothingOfLaterFiles) {
  const Folder folder;
  const Strings paths = {folder.write("a", "none\n"), folder.write("b", "u,none\nx,y\n")};
  EXPECT_THAT(rows_of(read_graph(world(), paths, flags("header=yes source=1 target=2"))), ElementsAre("x>y"));
}

TEST(Inputs, RefusesARowWhereTheStartShowedNoColumns) {
  const Folder folder;
  const std::string path = folder.write("a", "# a b" + std::string(140000, '\0') + "\n");
  EXPECT_THAT(refusal([&] { read_graph(world(), {path}, flags("comments=no")); }),
              HasSubstr("a:1: the start of the file shows no table"));
}

TEST(Attributes, MayHoldListsAndInfinities) {
  const Folder folder;
  ReadOptions options;
  options.attributes = folder.write("a", "id,tags,ratio\n0,a;b,2\n1,c;d,-Inf\n");
  const GraphData graph = read_graph(world(), {folder.write("g", "0 1\n")}, options);
  EXPECT_THAT(attributes_of(graph.attributes, graph.names),
              ElementsAre("0.ratio=2", "0.tags='a;b'", "1.tags='c;d'"));
  EXPECT_THAT(graph.facts.remarks, ElementsAre(HasSubstr("1 infinite value")));
}

TEST(Attributes, MatchByIdAndMayBeMissing) {
  const Folder folder;
  const std::string edges = folder.write("g", "ann bo\nbo 7\n");
  ReadOptions options;
  options.attributes =
      folder.write("a", "Staff\n\nzip;ID;age;team\n02139;cy;1,5;b\n10001;7;NA;\n;ann;(3);a\n;ann;;a\n");
  const GraphData graph = read_graph(world(), {edges}, options);
  EXPECT_THAT(attributes_of(graph.attributes, graph.names),
              ElementsAre("7.zip='10001'", "ann.age=-3", "ann.team='a'", "cy.age=1.5", "cy.team='b'",
                          "cy.zip='02139'"));
  EXPECT_THAT(declared_of(graph), ElementsAre("7", "ann", "cy"));

  const GraphData plain = read_graph(world(), {edges});
  EXPECT_THAT(attributes_of(read_attributes(world(), folder.write("l", "zed,1\nbo,0\nyu,1\n"), plain.names),
                            plain.names),
              ElementsAre("bo.column 2=0"));

  const auto refuse = [&](const char* table) {
    folder.write("a", table);
    return refusal([&] { read_graph(world(), {edges}, options); });
  };
  EXPECT_THAT(refuse("id,n\nann,1\nann,2\n"), HasSubstr("vertex \"ann\" has both"));
  EXPECT_THAT(refuse("n,who\n1,ann\n2,bo\n"), HasSubstr("--id-column"));
  options.id_column = "who";
  EXPECT_EQ(refuse("n,who\n1,ann\n2,bo\n"), "");
}

TEST(Tables, GiveCellsWithTheirLines) {
  const Folder folder;
  const Table pairs = read_pairs(world(), folder.write("p", "label,to,from\n1,b,a\n\n0,d,c\n"));
  EXPECT_THAT(pairs.columns, ElementsAre("from", "to", "label"));
  EXPECT_THAT(gather_strings(world(), pairs.cells[0]).strings(), ElementsAre("a", "c"));
  EXPECT_THAT(world().gather_all(pairs.lines), ElementsAre(2, 4));
  const Table names = read_table(world(), folder.write("n", "Ann Lee\nBo\nCy de Orr\n"));
  EXPECT_THAT(gather_strings(world(), names.cells.at(0)).strings(),
              ElementsAre("Ann Lee", "Bo", "Cy de Orr"));
}

TEST(RealFiles, GiveTheirKnownCounts) {
  const char* data = std::getenv("RESIDUA_DATA");
  if (data == nullptr) GTEST_SKIP() << "RESIDUA_DATA is not set";
  const std::string folder = std::string(data) + "/formats/";
  std::ifstream table(folder + "expected.tsv");
  std::string line;
  ASSERT_TRUE(std::getline(table, line));
  while (std::getline(table, line)) {
    std::string file;
    GraphCounts expected;
    std::istringstream(line) >> file >> expected.vertices >> expected.edges;
    const GraphCounts found = build_graph(world(), read_graph(world(), {folder + file}).edges).counts;
    EXPECT_EQ(found.vertices, expected.vertices) << file;
    EXPECT_EQ(found.edges, expected.edges) << file;
  }
}

}  // namespace
}  // namespace residua::test
