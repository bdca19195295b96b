#include "study/roc.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "core/error.hpp"
#include "core/random.hpp"
#include "study/trial_pool.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

std::vector<double> normal_scores(std::size_t count, double mean, RandomStream random) {
  std::normal_distribution<double> normal(mean);
  std::vector<double> scores(count);
  for (double& score : scores) score = normal(random);
  return scores;
}

double share_below(double deviations) { return std::erfc(-deviations / std::sqrt(2)) / 2; }

TEST(RocCurve, EnclosesTheShareOfPairsInOrder) {
  const RandomKey key(1, "scores");
  for (std::uint64_t seed = 0; seed < 20; ++seed) {
    std::vector<double> nulls = normal_scores(5 + seed, 0, key.stream(2 * seed));
    std::vector<double> signals = normal_scores(30 - seed, 1, key.stream(2 * seed + 1));
    for (std::vector<double>* scores : {&nulls, &signals}) {
      for (double& score : *scores) score = score < -1 ? -HUGE_VAL : std::round(2 * score);
    }
    double in_order = 0;
    for (const double null : nulls) {
      for (const double signal : signals) in_order += signal > null ? 1 : signal == null ? 0.5 : 0;
    }
    in_order /= static_cast<double>(nulls.size() * signals.size());
    EXPECT_NEAR(area_under_roc(nulls, signals).value, in_order, 1e-12);
    const std::vector<RocPoint> curve = roc_curve(nulls, signals);
    double enclosed = 0;
    for (std::size_t end = 1; end < curve.size(); ++end) {
      enclosed += (curve[end].false_alarms - curve[end - 1].false_alarms) *
                  (curve[end].detections + curve[end - 1].detections) / 2;
    }
    EXPECT_NEAR(enclosed, in_order, 1e-12);
  }
}

TEST(RocCurve, GivesTheRatesOfTwoNormalDistributions) {
  const RandomKey key(2, "scores");
  const auto curve =
      roc_curve(normal_scores(20000, 0, key.stream(0)), normal_scores(20000, 2, key.stream(1)));
  EXPECT_NEAR(equal_error_rate(curve), share_below(-1), 0.01);
  EXPECT_NEAR(false_alarms_at(curve, 0.5), share_below(-2), 0.005);
  EXPECT_EQ(equal_error_rate(roc_curve({1, 2}, {3, 4})), 0);
  EXPECT_EQ(equal_error_rate(roc_curve({1, 1}, {1, 1})), 0.5);
  EXPECT_EQ(equal_error_rate(roc_curve({3, 4}, {1, 2})), 1);
}

TEST(RocCurve, TheIntervalCoversTheTrueArea) {
  const RandomKey key(3, "scores");
  for (const double shift : {0.5, 2.0, 4.0}) {
    const double truth = share_below(shift / std::sqrt(2));
    int covered = 0;
    for (std::uint64_t study = 0; study < 400; ++study) {
      const Interval area = area_under_roc(normal_scores(50, 0, key.stream(2 * study)),
                                           normal_scores(50, shift, key.stream(2 * study + 1)));
      covered += area.low <= truth && truth <= area.high ? 1 : 0;
    }
    EXPECT_GE(covered, 368) << shift;
    EXPECT_LE(covered, shift < 4 ? 392 : 400) << shift;
  }
  EXPECT_GT(area_under_roc({1, 1, 1}, {1, 1, 1}).high, 0.8);
}

TEST(TrialPool, RunsEachTrialOnceAndSharesAFailureOfOneTeam) {
  for (const int team_size : {1, 2}) {
    Job job(world());
    TrialPool pool(job, team_size);
    std::vector<TrialId> wanted;
    for (std::uint32_t index = 0; index < 7; ++index) wanted.push_back({0, 0, 0, index});
    int runs = 0;
    const auto trial = [&](TrialId id) {
      require_input(id.stage == 0, "refused");
      runs += pool.team().comm.is_root() ? 1 : 0;
      return TrialPool::Numbers(id.index, 0.5);
    };
    pool.run(wanted, trial, "first");
    pool.run(wanted, trial, "again");
    EXPECT_EQ(world().sum(runs), 7);
    for (const TrialId id : wanted) EXPECT_EQ(*pool.find(id), TrialPool::Numbers(id.index, 0.5));
    EXPECT_THROW(pool.run({{0, 0, 0, 7}, {1, 0, 0, 0}}, trial, "failing"), SharedError);
  }
}

TEST(RocStudy, GivesWhatOneRankDoesWhateverTheTeams) {
  RocSettings settings;
  settings.generator.scale = 8;
  settings.observations = {"none", "vertex+uniform"};
  settings.statistics = {"evidence", "norm"};
  settings.trials = 6;
  Job single(alone());
  const RocResult expected = run_roc(single, settings);
  ASSERT_EQ(expected.curves.size(), 10U);
  EXPECT_EQ(expected.curves[0].area.value, 1);
  EXPECT_EQ(expected.curves[0].recovery.recovered, 3U);
  for (const std::uint32_t ranks : {0U, 2U}) {
    settings.ranks_per_trial = ranks;
    Job job(world());
    const RocResult result = run_roc(job, settings);
    for (std::size_t arm = 0; arm < expected.curves.size(); ++arm) {
      EXPECT_EQ(result.curves[arm].area.value, expected.curves[arm].area.value) << arm;
      EXPECT_EQ(result.curves[arm].recovery.recovered, expected.curves[arm].recovery.recovered) << arm;
    }
  }
}

}  // namespace
}  // namespace residua::test
