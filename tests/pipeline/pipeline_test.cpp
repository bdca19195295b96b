#include <gtest/gtest.h>

#include <cmath>

#include "core/error.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/eigs.hpp"
#include "pipeline/graph_files.hpp"
#include "pipeline/noise.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

TEST(Pipeline, DetectsInEdgesHeldInMemory) {
  Job job(world());
  const DetectResult result = run_detect(job, rows_in_memory(job, deal(cycle(500) + clique(6, 1000))));
  ASSERT_TRUE(result.detection.detected);
  EXPECT_EQ(result.members[0], (std::vector<std::string>{"1000", "1001", "1002", "1003", "1004", "1005"}));
}

TEST(Pipeline, StaysOnTheCallersCommunicator) {
  const auto size = static_cast<VertexId>(world().rank()) + 3;
  Job job(alone());
  const EigsResult result =
      run_eigs(job, rows_in_memory(job, deal(disjoint_cliques(2, size), false, alone())));
  EXPECT_NEAR(result.pairs.values[0], static_cast<double>(size - 1), 1e-3);
}

TEST(Pipeline, BadRowsOnOneRankStopAll) {
  Job job(world());
  EXPECT_THROW(rows_in_memory(job, deal({{1, 2}, {2, kTargetBit}})), SharedError);
  EXPECT_THROW(rows_in_memory(job, deal({{1, 2}, {2, 3, -1}}, true)), SharedError);
  EXPECT_THROW(run_detect(job, rows_in_memory(job, {})), SharedError);
}

TEST(Pipeline, RefusesSettingsOutsideTheirRanges) {
  Job job(world());
  const auto refusal = [&](const auto& run, const auto& settings) -> std::string {
    try {
      run(job, rows_in_memory(job, deal(cycle(20))), settings);
    } catch (const SharedError& error) {
      return error.code() == ExitCode::bad_input ? error.what() : "";
    }
    return "";
  };
  EigsSettings eigs;
  eigs.solver.count = 0;
  EXPECT_EQ(refusal(run_eigs, eigs), "-k: 0 is not a number from 1 to 1024");
  DetectSettings detect;
  detect.search.tolerance = NAN;
  EXPECT_EQ(refusal(run_detect, detect), "--tol: nan is not a number from 0 to 0.5");
  GeneratorOptions generator;
  generator.snapshots = 2;
  generator.profile = {0.5, 2};
  EXPECT_THROW(run_generate(job, generator, {"never.h5"}), SharedError);
  EXPECT_THROW(run_corrupt(job, {}, {Mechanism::deletion, 1.5}, {"never.h5"}), SharedError);
}

TEST(Pipeline, WholeTimesAreASnapshotEach) {
  EdgeList edges = deal(path(31));
  edges.timed = true;
  for (const VertexId source : edges.source) edges.time.push_back(static_cast<double>(source % 7));
  Job job(world());
  EXPECT_EQ(summarise(job, rows_in_memory(job, edges)).snapshots, 7U);
}

}  // namespace
}  // namespace residua::test
