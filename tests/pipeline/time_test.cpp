#include <gmock/gmock.h>
#include <unistd.h>

#include <filesystem>

#include "core/error.hpp"
#include "graph/generate/generate.hpp"
#include "pipeline/time/set_tracker.hpp"
#include "pipeline/time/time_jobs.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

using testing::ElementsAre;

InputRows series_with_a_burst(Job& job) {
  GeneratorOptions options;
  options.scale = 9;
  options.snapshots = 6;
  options.persistence = 0.8;
  options.plants = {{12, 0.85}};
  options.profile = {0, 0, 1, 1, 0, 0};
  return rows_in_memory(job, generate_graph(job.comm, options).edges);
}

std::vector<std::vector<VertexId>> first_sets(const TimeSeries& series) {
  std::vector<std::vector<VertexId>> sets;
  for (const TimeStep& step : series.steps) {
    sets.push_back(step.sets.empty() ? std::vector<VertexId>() : step.sets[0].set.vertices);
  }
  return sets;
}

TEST(TimeJobs, ARunStoppedAfterAnyStepResumesOnOtherRanks) {
  Job solo(alone());
  const DetectSeries whole = run_detect_in_time(solo, series_with_a_burst(solo));
  ASSERT_EQ(first_sets(whole.series)[2].size(), 12U);

  const std::filesystem::path folder = std::filesystem::temp_directory_path();
  TimeSettings time;
  time.state = folder / ("residua-steps-" + std::to_string(world().max(getpid())) + ".h5");
  time.after_step = [](const auto& save) {
    save();
    throw SharedError(ExitCode::checkpointed, "stopped");
  };
  Job job(world());
  for (int step = 0; step < 3; ++step) {
    EXPECT_THROW(run_detect_in_time(job, series_with_a_burst(job), {}, time), SharedError);
  }
  if (!world().is_root()) return;
  int steps_run = 0;
  time.after_step = [&](const auto& /*save*/) { ++steps_run; };
  const DetectSeries resumed = run_detect_in_time(solo, series_with_a_burst(solo), {}, time);
  std::filesystem::remove(time.state);
  EXPECT_EQ(steps_run, 3);
  EXPECT_EQ(first_sets(resumed.series), first_sets(whole.series));
}

TEST(SetTracker, FollowsSetsThroughDriftPausesAndSplits) {
  SetTracker tracker;
  std::vector<TimeStep> steps;
  const auto identify = [&](const std::vector<std::vector<VertexId>>& sets) {
    TimeStep step;
    for (const std::vector<VertexId>& vertices : sets) step.sets.emplace_back().set.vertices = vertices;
    tracker.identify(step.sets, steps);
    std::vector<std::uint32_t> ids;
    for (const TrackedSet& found : steps.emplace_back(step).sets) ids.push_back(found.id);
    return ids;
  };
  EXPECT_THAT(identify({{1, 2, 3, 4}, {20, 21, 22, 23, 24, 25, 26}}), ElementsAre(1, 2));
  EXPECT_THAT(identify({{7, 8, 9}, {2, 3, 4, 5}}), ElementsAre(3, 1));
  EXPECT_THAT(identify({{3, 4, 5, 6}}), ElementsAre(1));
  EXPECT_THAT(identify({{20, 21, 22}, {23, 24, 25, 26}, {1, 2, 3}}), ElementsAre(4, 2, 5));
  EXPECT_EQ(steps.back().sets[1].first_step, 0U);
}

}  // namespace
}  // namespace residua::test
