#include "io/store.hpp"

#include <gmock/gmock.h>
#include <sys/resource.h>

#include <csignal>
#include <filesystem>
#include <numeric>

#include "core/error.hpp"
#include "io/csv.hpp"
#include "io/export_rows.hpp"
#include "io/files.hpp"
#include "io/write_graph.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

constexpr const char* kMail =
    "from,to,cost,sent,note\n=cmd,\"Lee, Al\",1.5,31/01/2024,x\n7,007,2,01/02/2024,\"y, z\"\n"
    "007,=cmd,0.1,02/02/2024,w\n5000000000,7,3,03/02/2024,v\n";

GraphData mail_graph(const Folder& folder) {
  ReadOptions options = flags("weight=cost time=sent");
  options.attributes = folder.write("a.csv", "id,team,km/h\n7,red,1\nlonely,,2.5\n=cmd,blue,\n");
  return read_graph(world(), {folder.write("mail.csv", kMail)}, options);
}

TEST(GraphStore, KeepsEverythingInOneFileOrInShards) {
  const Folder folder;
  GraphData graph = mail_graph(folder);
  graph.kind_hint = KindHint::directed;
  for (const int shards : {0, 5, 2}) {
    const SmallRounds small(shards == 0 ? 8 : round_bytes());
    const std::string path = folder.path(shards == 0 ? "g.h5" : "shards");
    write_graph(world(), path, graph, shards);
    const GraphData back = read_graph(world(), {path}, flags("weight=cost time=time"));
    EXPECT_EQ(rows_of(back), rows_of(graph));
    EXPECT_EQ(declared_of(back), declared_of(graph));
    EXPECT_EQ(attributes_of(back.attributes, back.names), attributes_of(graph.attributes, graph.names));
    EXPECT_EQ(back.attributes.columns.at(0).name, "team");
    EXPECT_EQ(back.time_format.pattern, "%d/%m/%Y");
    EXPECT_EQ(back.kind_hint, KindHint::directed);
  }
  const GraphData on_one_rank = read_graph(alone(), {folder.path("shards")}, flags("weight=3 time=4"));
  EXPECT_EQ(rows_of(on_one_rank, alone()), rows_of(graph));
  EXPECT_THAT(read_graph(world(), {folder.path("g.h5")}).facts.unused_columns, ElementsAre("cost", "sent"));
  EXPECT_THAT(folder.list(), ElementsAre("a.csv", "g.h5", "mail.csv", "shards"));
}

TEST(GraphStore, KeepsNamesWhoseHashesCollided) {
  const Folder folder;
  GraphData graph;
  graph.names = VertexNames(6);
  Strings names;
  for (int name = 0; name < 40; ++name)
    names.push_back("v" + std::to_string((name * 7 + world().rank()) % 40));
  graph.edges.source = graph.names.add(world(), StringList::of(names));
  graph.names.settle(world()).apply(graph.edges.source);
  graph.edges.target.assign(graph.edges.source.rbegin(), graph.edges.source.rend());
  write_graph(world(), folder.path("g"), graph, 3);
  EXPECT_EQ(rows_of(read_graph(world(), {folder.path("g")})), rows_of(graph));
}

TEST(GraphStore, RefusesDamage) {
  const Folder folder;
  GraphData graph;
  graph.edges = deal(random_rows(1000, 20000, 1));
  write_graph(world(), folder.path("g.h5"), graph);
  const std::string bytes = folder.read("g.h5");
  const auto refuse = [&](const std::string& path) { return refusal([&] { read_graph(world(), {path}); }); };
  std::string changed = bytes;
  changed[bytes.size() * 9 / 10] ^= 1;
  EXPECT_THAT(refuse(folder.write("bad.h5", changed)),
              HasSubstr("bad.h5: /edges/target does not match its checksum"));
  EXPECT_THAT(refuse(folder.write("bad.h5", bytes.substr(0, bytes.size() / 2))), HasSubstr("cut short"));
  EXPECT_THAT(refuse(folder.write("bad.h5", "")), HasSubstr("not an HDF5 file"));

  write_graph(world(), folder.path("s"), graph, 3);
  EXPECT_THAT(refuse(folder.path("s/shard-00000.h5")), HasSubstr("shard 2 is missing"));
  if (world().is_root()) std::filesystem::remove(folder.path("s/shard-00001.h5"));
  EXPECT_THAT(refuse(folder.path("s")), HasSubstr("shard 2 is missing"));
  EXPECT_THAT(refusal([&] { write_graph(world(), folder.path(), graph, 2); }),
              HasSubstr("would be replaced"));
}

TEST(GraphStore, LeavesNothingWhenOneRankCannotWrite) {
  const Folder folder;
  GraphData graph;
  graph.edges = deal(random_rows(1000, 40000, 1));
  rlimit usual{};
  getrlimit(RLIMIT_FSIZE, &usual);
  const rlimit small{100000, usual.rlim_max};
  std::signal(SIGXFSZ, SIG_IGN);
  if (world().rank() == world().size() - 1) setrlimit(RLIMIT_FSIZE, &small);
  for (const char* name : {"g.h5", "g.csv"}) {
    EXPECT_THAT([&] { write_graph(world(), folder.path(name), graph); },
                testing::ThrowsMessage<SharedError>(HasSubstr("writing failed")));
  }
  setrlimit(RLIMIT_FSIZE, &usual);
  EXPECT_THAT(refusal([&] { write_graph(world(), folder.path("no/g.h5"), graph); }),
              HasSubstr("cannot be written"));
  EXPECT_THAT(folder.list(), ElementsAre());
}

TEST(ResultStore, KeepsArraysNamesAndText) {
  const Folder folder;
  const GraphData graph = mail_graph(folder);
  Buffer<float> vectors(3 * graph.edges.size());
  std::iota(vectors.begin(), vectors.end(), static_cast<float>(100 * world().rank()));
  {
    StoreWriter store(world(), folder.path("r.h5"), "eigenvectors");
    store.write_vertices("vertices", graph.edges.source, graph.names);
    store.write_array<float>("vectors", vectors, 3);
    store.write_text("summary", "{\"é\": 1}");
    store.commit();
  }
  const StoreReader store(world(), folder.path("r.h5"));
  EXPECT_EQ(store.content(), "eigenvectors");
  EXPECT_EQ(store.read_text("summary"), "{\"é\": 1}");
  EXPECT_EQ(store.shape("vectors").width, 3U);
  EXPECT_EQ(world().gather_all(store.read_array<float>("vectors")), world().gather_all(vectors));
  EXPECT_THAT(gather_strings(world(), store.read_strings("vertices/name")).strings(),
              ElementsAre("=cmd", "7", "007", "5000000000"));
  EXPECT_THAT(refusal([&] { read_graph(world(), {folder.path("r.h5")}); }),
              HasSubstr("holds eigenvectors, not a graph"));
}

TEST(Csv, KeepsFormulasAsTextAndIsReadBack) {
  EXPECT_EQ(csv_row({"=1+1", "@a", "-x", "-1.5", "'=a", "O'Hara", "a\"b", "#c"}),
            "'=1+1,'@a,'-x,-1.5,''=a,O'Hara,\"a\"\"b\",\"#c\"\n");
  const Folder folder;
  const GraphData graph = mail_graph(folder);
  const SmallRounds small(32);
  write_graph(world(), folder.path("g.csv"), graph);
  EXPECT_THAT(folder.read("g.csv"), testing::StartsWith("source,target,weight,time\n"));
  EXPECT_EQ(rows_of(read_graph(world(), {folder.path("g.csv")}, flags("weight=weight time=time"))),
            rows_of(graph));
}

TEST(ExportRows, GivesTheInputRowsOfEachSet) {
  const Folder folder;
  const Strings first = {"7", "007", "=cmd"};
  const std::vector<RowFilter> sets = {{first, first}, {{"5000000000", "7"}, {"7"}}};
  write_graph(world(), folder.path("g.h5"), mail_graph(folder));
  EXPECT_EQ(export_rows(world(), {folder.path("mail.csv")}, {}, sets, folder.path("rows.csv")), 3U);
  EXPECT_EQ(folder.read("rows.csv"),
            "set,from,to,cost,sent,note\n1,7,007,2,01/02/2024,\"y, z\"\n1,007,'=cmd,0.1,02/02/2024,w\n"
            "2,5000000000,7,3,03/02/2024,v\n");
  EXPECT_EQ(export_rows(world(), {folder.path("g.h5")}, flags("time=sent"), sets, folder.path("rows.csv")),
            3U);
  EXPECT_EQ(
      folder.read("rows.csv"),
      "set,source,target,time\n1,7,007,01/02/2024\n1,007,'=cmd,02/02/2024\n2,5000000000,7,03/02/2024\n");
}

}  // namespace
}  // namespace residua::test
