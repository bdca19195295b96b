// Files that the plain rules would read as another graph than their authors meant.

#include <gmock/gmock.h>

#include "io/files.hpp"
#include "io/vertex_groups.hpp"
#include "io/write_graph.hpp"

namespace residua::test {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Misreads, TotalsAndRulesAreNoEdges) {
  expect_cases({
      {"a total with a gap", "from,to,n\na,b,1\nTotal,,1\n", "weight=n", "a>b:1"},
      {"a total among numbers", "1 2 5\n2 3 6\nTOTAL 11\n", "", "1>2 | 2>3"},
      {"a count among names", "from,to\na,b\nb,c\nGrand Total,2\n", "", "a>b | b>c"},
      {"a total under dates", "2024-01-31,1,2\n2024-02-01,2,3\nSum:,3,5\n", "", "1>2 | 2>3"},
      {"a company", "from,to\nBP,Total\nTotal,Eni\n", "", "BP>Total | Total>Eni"},
      {"psql", " src | dst\n-----+-----\n   1 |   2\n(1 row)\n", "", "1>2"},
      {"sqlcmd", "src dst\n--- ---\na b\nb c\n\n(2 rows affected)\n", "", "a>b | b>c"},
      {"Markdown", "```text\n| from | to |\n|---|:--|\n| a | b |\n```\n", "", "a>b"},
      {"an edge like the header", "0,1\n1,2\n0,1\n", "header=yes", "0>1 | 1>2"},
      {"guarded dashes", "from,to\n'---,'===\n", "", "--->==="},
  });
}

TEST(Misreads, EndpointsAreNotOtherColumns) {
  expect_cases({
      {"arrows", "a -> b\nb -> c\n", "", "a>b | b>c"},
      {"a zone", "1970-01-01 01:00:00 PM +0100 a b\n", "time=1", "a>b@43200"},
      {"an unused zone", "1970-01-01 01:00:00 UTC a b\n", "", "a>b"},
      {"a source of data", "source,from,to\nweb,a,b\n", "", "a>b"},
      {"a target to learn", "src,dst,target\na,b,1\n", "", "a>b"},
      {"R's row numbers", "\"from\" \"to\"\n\"1\" 5 6\n\"3\" 6 7\n", "", "5>6 | 6>7"},
      {"row numbers", "0,a,b\n1,b,c\n2,c,a\n", "", "!row numbers...--source 2 --target 3"},
      {"row numbers before integers", "1,5,7\n2,7,9\n3,9,5\n4,5,11\n5,11,7\n", "", "!row numbers"},
      {"a path", "1 2 3\n2 3 4\n3 4 5\n4 5 2\n5 6 6\n", "", "1>2 | 2>3 | 3>4 | 4>5 | 5>6"},
      {"epochs", "1700000000 1 2\n1700000001 2 3\n1700000002 3 1\n", "", "!times...--source 2"},
      {"relations", "a pp b\nb pd c\nc pp a\n", "", "!kinds of edge...--source 1 --target 3"},
      {"relations by flags", "a pp b\nb pd c\nc pp a\n", "source=1 target=3", "a>b | b>c | c>a"},
      {"a label after names", "a x red\nb y red\nc x blue\n", "", "a>x | b>y | c>x"},
      {"a weighted star", "1 hub 2\n2 hub 1\n3 hub 1\n", "weight=3", "1>hub:2 | 2>hub:1 | 3>hub:1"},
      {"tuples", "(1, 2)\n(2, 3)\n(3, 1)\n", "", "!opens a bracket"},
      {"single quotes", "'A a' 'B b'\n'B b' 'C c'\n'C c' 'A a'\n", "", "!single quote"},
  });
}

TEST(Misreads, DamagedIdsAreNoNames) {
  expect_cases({
      {"missing among numbers", "1 2\n2 3\n3 NA\n", "", "!g.txt:3:...missing value \"NA\""},
      {"a failed look-up", "a,b\nb,#N/A\nc,d\n", "", "!g.txt:2:...missing value"},
      {"Namibia", "ZA NA\nNA AO\n", "", "NA>AO | ZA>NA"},
      {"rounded", "from,to\n1.23457E+11,7\n", "", "!g.txt:2:...rounded"},
      {"rounded by printf", "from,to\n7,1.23457e+11\n", "", "!g.txt:2:...rounded"},
      {"R's round numbers", "1e+05,7\n", "", "1e+05>7"},
      {"reals on one side", "1,2.0\n2,3.0\n3,1.0\n", "", "!like 7000.0"},
      {"thousands on one side", "1004;2\n2;1.004\n3;2\n", "", "!like 7,000"},
      {"thousands on both sides", "1.004;2\n2;1.004\n3;2\n", "", "1.004>2 | 2>1.004 | 3>2"},
      {"a failed look-up first", "1\t2\n#N/A\t3\n3\t1\n", "", "!g.txt:2:...missing value"},
      {"reals on a side of their own", "1,2.0\n2,3.0\n3,1.0\n", "bipartite", "1>2.0 | 2>3.0 | 3>1.0"},
  });
  const Folder folder;
  EXPECT_THAT(read_graph(world(), {folder.write("g", "a NULL\nb NULL\n")}).facts.remarks,
              Contains("\"NULL\" is taken for a name"));
  EXPECT_THAT(read_graph(world(), {folder.write("g", "1 2\n2 3\n3 4\nPage 1\n")}).facts.remarks,
              Contains("1 name among integer ids, such as \"Page\""));
}

TEST(Misreads, SerialDatesAreDates) {
  expect_cases({
      {"by the header", "from,to,Date\na,b,25570\nb,c,25570.04167\n", "time=date", "a>b@86400 | b>c@90000"},
      {"a decimal comma", "from;to;Datum\na;b;25570,5\n", "time=3", "a>b@129600"},
      {"in a compound", "from,to,SentDate\na,b,25570\n", "time=3", "a>b@86400"},
      {"in another word", "from,to,last_update\na,b,25570\n", "time=3", "a>b@25570"},
      {"years", "from,to,date\na,b,1999\n", "time=date", "a>b@1999"},
      {"seconds", "from,to,time\na,b,45000\n", "time=time", "a>b@45000"},
      {"by flag", "a,b,25570\n", "time=3 serial=yes", "a>b@86400"},
      {"not, by flag", "from,to,date\na,b,25570\n", "time=date serial=no", "a>b@25570"},
      {"too large", "a,b,1700000000\n", "time=3 serial=yes", "!g.txt:1:...--serial-dates no"},
      {"in GML", "graph [ edge [ source 1 target 2 date 25570 ] ]", "time=date", "1>2@86400"},
  });
  const Folder folder;
  write_graph(world(), folder.path("g.h5"),
              read_graph(world(), {folder.write("g", "a,b,25570\n")}, flags("time=3")));
  const GraphData graph = read_graph(world(), {folder.path("g.h5")}, flags("time=time serial=yes"));
  EXPECT_THAT(rows_of(graph), ElementsAre("a>b@86400"));
  EXPECT_EQ(graph.time_format.spell(86400), "1970-01-02");
  EXPECT_THAT(read_graph(world(), {folder.path("g")}, flags("time=3")).facts.remarks,
              Contains(HasSubstr("--serial-dates yes")));
}

TEST(Misreads, WeightsMustHaveASum) {
  expect_cases({
      {"in text", "a b 1e308\nb c 1e308\n", "weight=3", "!g.txt: the weights add up"},
      {"in METIS", "2 1 1\n2 1e308\n1 1e308\n", "metis weight=3", "!g.txt: the weights add up"},
      {"large ones", "a b 1e300\n", "weight=3", "a>b:1e+300"},
  });
}

TEST(Misreads, FilesMustAgree) {
  const Folder folder;
  const auto refuse = [&](const char* first, const char* second, const char* words = "") {
    return refusal([&] {
      read_graph(world(), {folder.write("a", first), folder.write("b", second)}, flags(words));
    });
  };
  EXPECT_THAT(refuse("1,2,2024-01-31\n", "2,3,45322\n", "time=3"), HasSubstr("are dates"));
  EXPECT_THAT(refuse("1,2,7\n", "2,3,2024-01-31\n", "time=3"), HasSubstr("a: its times are numbers"));
  EXPECT_THAT(refuse("1,2,1700000000\n", "2,3,1700000000000\n", "time=3"),
              HasSubstr("b: its times are Unix milli"));
  EXPECT_EQ(refuse("1,2,2024-01-31\n", "2,3,1700000000\n", "time=3"), "");
  EXPECT_EQ(refuse("1,2,2024-01-31\n", "2,3,31 Jan 2024\n", "time=3"), "");
  EXPECT_EQ(refuse("1,2,7\n", "2,3,70000\n", "time=3"), "");
  EXPECT_EQ(refuse("1,2,2024-01-31\n", "from,to,date\n", "time=3"), "");

  EXPECT_THAT(refuse("Source,Target\n1,2\n", "Id,Label\n1,a\n2,b\n"), HasSubstr("--source would be \"Id\""));
  EXPECT_THAT(refuse("user,item\n1,2\n", "item,user\n2,1\n"), HasSubstr("--source would be \"item\""));
  EXPECT_THAT(refuse("from,to,n,m\n1,2,3,4\n", "from,to,m,n\n1,2,4,3\n", "weight=3"),
              HasSubstr("--weight would"));
  EXPECT_THAT(refuse("n,from,to\n9,1,2\n", "8,2,3\n"), HasSubstr("--source 2 --target 3"));
  EXPECT_EQ(refuse("n,from,to\n9,1,2\n", "8,2,3\n", "source=2 target=3"), "");
  EXPECT_THAT(refuse("1,2\n", "2.0,3.0\n"), HasSubstr("like 7000.0"));
  EXPECT_EQ(refuse("from,to\n1,2\n", "dst,src\n2,3\n"), "");

  // The shards of one graph are one file, however far apart their times are.
  const std::string wide = folder.write("wide", "1,2,2000\n2,3,1700000000\n");
  write_graph(world(), folder.path("shards"), read_graph(world(), {wide}, flags("time=3")), 2);
  EXPECT_EQ(read_graph(world(), {folder.path("shards")}, flags("time=time")).facts.rows, 2U);

  ReadOptions options;
  folder.write("export/edges.csv", "Source,Target\n1,2\n");
  options.attributes = folder.write("export/nodes.csv", "Id,Label\n1,a\n2,b\n");
  EXPECT_THAT(rows_of(read_graph(world(), {folder.path("export")}, options)), ElementsAre("1>2"));
}

GraphData with_table(const Folder& folder, const char* edges, const char* table) {
  ReadOptions options;
  options.attributes = folder.write("a", table);
  return read_graph(world(), {folder.write("g", edges)}, options);
}

TEST(Misreads, AnAttributesNumberIsItsPlaceInTheTable) {
  const Folder folder;
  const GraphData read = with_table(folder, "1 2\n", "team,id,age\nred,1,30\nblue,2,40\n");
  write_graph(world(), folder.path("g.h5"), read);
  for (const GraphData& graph : {read, read_graph(world(), {folder.path("g.h5")})}) {
    const VertexAttributes& table = graph.attributes;
    EXPECT_EQ(table.columns.at(table.find_column("1")).name, "team");
    EXPECT_EQ(table.columns.at(table.find_column("3")).name, "age");
    EXPECT_THAT(refusal([&] { static_cast<void>(table.find_column("2")); }), HasSubstr("holds the ids"));
  }
  EXPECT_THAT(refusal([&] { with_table(folder, "1 2\n", ",user_id,team\n0,2,red\n1,1,blue\n"); }),
              HasSubstr("--id-column 2"));
}

TEST(Misreads, ARowOfTotalsIsNoVertex) {
  const Folder folder;
  EXPECT_THAT(declared_of(with_table(folder, "a b\n", "id,n\na,1\nb,2\nTotal,3\n")), ElementsAre("a", "b"));
  EXPECT_THAT(declared_of(with_table(folder, "a b\n", "team,id,n\nx,a,1\nTotal,,1\n")), ElementsAre("a"));
  EXPECT_THAT(declared_of(with_table(folder, "BP Total\n", "id,n\nBP,1\nTotal,2\n")),
              ElementsAre("BP", "Total"));
}

TEST(Misreads, GroupsSurviveASpreadsheet) {
  const Folder folder;
  for (const char* text : {"set;vertex;score\r\n1;Ann Lee;0,5\r\n1;bo;1,5\r\n2;cy;2\r\n", "Ann Lee;bo\ncy;\n",
                           "Sets by vertex,\n\nset,Vertex\n1,Ann Lee\n1,bo\n2,cy\n"}) {
    std::vector<Strings> groups;
    for (const auto& members : read_vertex_groups(world(), folder.write("k", text))) {
      Strings& names = groups.emplace_back();
      for (const GroupMember& member : members) names.push_back(member.name);
    }
    EXPECT_THAT(groups, ElementsAre(ElementsAre("Ann Lee", "bo"), ElementsAre("cy"))) << text;
  }
  EXPECT_EQ(read_vertex_groups(world(), folder.write("k", "''=a,b\n")).at(0).at(0).name, "'=a");
}

}  // namespace
}  // namespace residua::test
