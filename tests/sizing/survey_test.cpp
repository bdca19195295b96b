#include "graph/survey.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "pipeline/sizing/plan.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

GraphProfile survey_of(const Rows& rows, GraphKind kind, const Communicator& comm = world()) {
  GraphSurvey survey(kind);
  survey.add(deal(rows, false, comm));
  return survey.finish(comm);
}

TEST(Survey, CountsASmallGraphExactly) {
  const Rows rows = random_rows(300, 900, 1) + star(120) + Rows{{5000, 5000}};
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    const Graph graph = build_graph(world(), deal(rows), kind);
    LocalId largest = 0;
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
      largest = std::max(largest, graph.degree(vertex));
    const GraphProfile profile = survey_of(rows, kind);
    EXPECT_EQ(profile.rows, rows.size());
    EXPECT_EQ(profile.edges, graph.counts.edges);
    EXPECT_EQ(profile.connected, graph.counts.connected);
    EXPECT_EQ(profile.vertices, world().sum(graph.owned()));
    EXPECT_EQ(profile.largest_degree, world().max(largest));
  }
}

TEST(Survey, EstimatesALargeOneAlikeOnAnyRanks) {
  const Rows once = random_rows(200'000, 250'000, 2) + star(30'000);
  const Rows rows = once + once;
  const Graph graph = graph_of(rows);
  const GraphProfile profile = survey_of(rows, GraphKind::undirected);
  EXPECT_NEAR(profile.edges / static_cast<double>(graph.counts.edges), 1, 0.02);
  EXPECT_NEAR(profile.connected / static_cast<double>(graph.counts.connected), 1, 0.02);
  EXPECT_NEAR(profile.largest_degree, 30'000, 1500);

  const double ranks = world().size();
  const auto ghosts = static_cast<double>(world().sum(graph.ghost_ids().size()));
  EXPECT_NEAR((ranks - 1) * profile.connected * profile.reach(1 / ranks), ghosts, 0.03 * ghosts);

  const GraphProfile serial = survey_of(rows, GraphKind::undirected, alone());
  EXPECT_EQ(profile.edges, serial.edges);
  EXPECT_EQ(profile.degrees, serial.degrees);
}

TEST(MemoryModel, TheLeastIsNeverAboveTheEstimate) {
  for (std::uint64_t trial = 0; trial < 200; ++trial) {
    RandomStream random = RandomKey(1, "sizes").stream(trial);
    const double vertices = std::exp2(10 + 24 * random.uniform());
    GraphProfile graph = assumed_profile(vertices, vertices * std::exp2(8 * random.uniform() - 2),
                                         static_cast<GraphKind>(random.below(3)));
    graph.weighted = random.below(2) == 0;
    const Workload work{static_cast<Workload::Task>(random.below(3)), random.below(100),
                        random.below(2) == 0 ? 0 : 1e-8, static_cast<Layout>(random.below(2)),
                        random.below(2) == 0};
    const int ranks = 1 << random.below(13);
    EXPECT_LE(least_memory(graph, work, ranks), estimate_memory(graph, work, ranks).peak().bytes) << trial;
  }
}

TEST(Plan, FourBillionVerticesFitOnTheNodesChosenAndNotOnHalf) {
  Job job(world());
  const GraphSize size{std::size_t{1} << 32, std::size_t{1} << 34};
  PlanSettings settings;
  settings.node_cores = 64;
  settings.node_bytes = std::uint64_t{256} << 30;
  const Plan plan = run_plan(job, {}, size, settings);
  EXPECT_EQ(plan.obstacle, "");
  EXPECT_EQ(plan.ranks, 64 * plan.nodes);
  EXPECT_LT(64 * plan.bytes_per_rank(), plan.node_bytes);
  // The rows alone take 16 bytes each.
  EXPECT_GT(plan.bytes_per_rank() * plan.ranks, 0x1p38);

  settings.ranks = plan.ranks / 2;
  EXPECT_GT(run_plan(job, {}, size, settings).nodes, plan.nodes / 2);
  settings.ranks = 1;
  settings.node_bytes = std::uint64_t{1} << 50;
  EXPECT_NE(run_plan(job, {}, size, settings).obstacle.find("2^32"), std::string::npos);
}

}  // namespace
}  // namespace residua::test
