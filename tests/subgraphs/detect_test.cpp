#include "subgraphs/detect.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "subgraphs/planted_trial.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

GeneratorOptions rmat(std::vector<Plant> plants, std::uint64_t seed = 1, unsigned scale = 10) {
  GeneratorOptions options;
  options.plants = std::move(plants);
  options.seed = seed;
  options.scale = scale;
  return options;
}

/// The least Jaccard index of a planted set with its best match.
double recovery(const Trial& trial, const DetectOptions& options = {}) {
  const Detection detection = detect(world(), trial, options);
  double least = 1;
  for (const PlantedSet& planted : trial.planted)
    least = std::min(least, best_match(detection, planted).jaccard);
  return least;
}

TEST(Detect, FindsAPlantedSetAndNothingInItsBackground) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    EXPECT_GE(recovery(generated(world(), rmat({{10}}, seed))), 0.9);
    const Detection quiet = detect(world(), generated(world(), rmat({}, seed)));
    EXPECT_FALSE(quiet.detected);
    EXPECT_GT(quiet.p_value, 0.05);
    EXPECT_EQ(quiet.sets.size(), 3U);
  }
}

TEST(Detect, GivesTheSameSetsOnAnyRanksInAnyRowOrder) {
  Rows rows = random_rows(600, 2000, 3) + clique(7, 20) + clique(7, 300) + clique(11, 500);
  const Detection spread = detect(world(), {deal(rows)});
  std::reverse(rows.begin(), rows.end());
  const Detection serial = detect(alone(), {deal(rows, false, alone())});
  ASSERT_EQ(spread.sets.size(), 3U);
  ASSERT_EQ(serial.sets.size(), 3U);
  for (std::size_t set = 0; set < 3; ++set) {
    EXPECT_EQ(spread.sets[set].vertices, serial.sets[set].vertices);
    EXPECT_NEAR(spread.sets[set].log_evidence, serial.sets[set].log_evidence, 1e-8);
  }
  EXPECT_EQ(spread.sets[0].edges, 55U);
}

TEST(Detect, IsQuietOnGraphsThatTheirDegreesExplain) {
  for (const Rows& rows :
       {Rows{}, path(2), path(3), clique(3), clique(30), star(500), biclique(1, 2), cycle(50)}) {
    const Detection detection = detect(world(), {deal(rows)});
    EXPECT_FALSE(detection.detected) << rows.size() << " rows";
    EXPECT_TRUE(std::isfinite(detection.log_evidence));
  }
  EXPECT_FALSE(detect(world(), {deal(biclique(12, 9)), GraphKind::bipartite}).detected);
}

TEST(Detect, FindsASetThatHoldsMostOfTheEdgesAndJudgesTheRestWithoutIt) {
  constexpr VertexId kFirst = 1000;
  // The background has a hub busier than any member, and a small clique of its own.
  const Rows background = random_rows(500, 1000, 4) + star(150) + clique(8, 200) + Rows{{7, kFirst}};
  for (const bool weighted : {false, true}) {
    const Detection detection = detect(world(), {deal(background + clique(100, kFirst), weighted)});
    ASSERT_EQ(detection.sets.size(), 2U);
    EXPECT_EQ(detection.sets[0].vertices.size(), 100U);
    EXPECT_EQ(detection.sets[0].edges, 4950U);
    EXPECT_EQ(detection.sets[1].edges, 28U);
  }
  const Detection two = detect(world(), {deal(background + clique(70, kFirst) + clique(70, 2 * kFirst))});
  ASSERT_EQ(two.sets.size(), 3U);
  EXPECT_EQ(two.sets[0].edges + two.sets[1].edges, 70U * 69);

  DetectOptions known;
  known.exclude = {std::vector<VertexId>(100)};
  std::iota(known.exclude[0].begin(), known.exclude[0].end(), kFirst);
  const Detection rest = detect(world(), {deal(background + clique(100, kFirst))}, known);
  ASSERT_EQ(rest.sets.size(), 1U);
  EXPECT_EQ(rest.sets[0].edges, 28U);

  const Rows second = random_rows(300, 200, 6) + clique(100, kFirst) + clique(40, 2 * kFirst);
  const Detection weighted = detect(world(), {deal(second, true)}, known);
  ASSERT_EQ(weighted.sets.size(), 1U);
  EXPECT_EQ(weighted.sets[0].edges, 780U);

  Rows mailing = random_rows(500, 1000, 5);
  for (const Row& row : biclique(20, 200)) mailing.push_back({kFirst + row.source, kFirst + row.target});
  const Detection block = detect(world(), {deal(mailing), GraphKind::directed});
  ASSERT_EQ(block.sets.size(), 1U);
  EXPECT_EQ(block.sets[0].edges, 4000U);
}

TEST(Detect, NamesNoNearestSetWhereAllWouldTie) {
  for (const Rows& rows : {star(40), cycle(60), clique(20)})
    EXPECT_EQ(detect(world(), {deal(rows)}).sets.size(), 0U) << rows.size() << " rows";
}

TEST(Detect, FindsMoreSetsThanItHasEigenvectors) {
  DetectOptions options;
  options.eigenvectors = 2;
  EXPECT_GE(recovery(generated(world(), rmat(std::vector<Plant>(30, {9, 1}), 1, 12)), options), 0.85);
}

TEST(Detect, FindsALargeSparseSet) {
  EXPECT_GE(recovery(generated(world(), rmat({{200, 0.2}}, 1, 12))), 0.95);
}

TEST(Detect, FindsASetBesideAHubThatTouchesHalfTheGraph) {
  const Detection detection =
      detect(world(), {deal(random_rows(6000, 15000, 4) + star(3000) + clique(9, 100))});
  ASSERT_EQ(detection.sets.size(), 1U);
  EXPECT_EQ(best_match(detection, {{100, 101, 102, 103, 104, 105, 106, 107, 108}, {}}).recall, 1);
}

TEST(Detect, KeepsSetsOfLikeStrengthApart) {
  for (std::uint64_t seed = 1; seed <= 3; ++seed) {
    EXPECT_GE(recovery(generated(world(), rmat({{8}, {8}, {30, 0.25}, {30, 0.25}}, seed, 12))), 0.8);
  }
}

TEST(Detect, FindsASmallSetAmongHubs) {
  EXPECT_GE(recovery(generated(world(), rmat({{12, 0.85, 0, 0.05}}, 1, 13))), 0.9);
}

TEST(Detect, NamesSourcesAndTargets) {
  for (const GraphKind kind : {GraphKind::directed, GraphKind::bipartite}) {
    GeneratorOptions options = rmat({{7, 1, 9}});
    options.kind = kind;
    const Trial trial = generated(world(), options);
    std::vector<VertexId> expected = trial.planted[0].members;
    for (const VertexId target : trial.planted[0].targets) expected.push_back(target | kTargetBit);
    const Detection detection = detect(world(), trial);
    ASSERT_EQ(detection.sets.size(), 1U);
    EXPECT_EQ(detection.sets[0].vertices, expected);
    EXPECT_EQ(detection.sets[0].edges, 63U);
  }
}

TEST(Detect, RanksALargeBlockBeforeASmallOneOfSlightlyMoreEvidenceAMember) {
  Rows rows = random_rows(2000, 6000, 3);
  for (const Row& row : biclique(5, 5)) rows.push_back({3000 + row.source, 3000 + row.target});
  for (VertexId source = 0; source < 24; ++source) {
    for (const VertexId step : {0U, 1U, 3U, 7U, 12U, 20U})
      rows.push_back({4000 + source, 4000 + (source + step) % 24});
  }
  const Detection detection = detect(world(), {deal(rows), GraphKind::bipartite});
  ASSERT_EQ(detection.sets.size(), 2U);
  EXPECT_EQ(detection.sets[0].vertices.size(), 48U);
  EXPECT_LT(detection.sets[0].log_evidence / 24, detection.sets[1].log_evidence / 5);
}

TEST(Detect, DoesNotReportWhatCategoriesExplain) {
  Trial trial{deal(random_rows(400, 800, 5) + clique(20))};
  EXPECT_TRUE(detect(world(), trial).detected);
  trial.fit = [](const Graph& graph) {
    return fit_blocks(graph, 2, [](VertexId id) { return id < 20 ? 1U : 0U; });
  };
  EXPECT_FALSE(detect(world(), trial).detected);
}

TEST(Detect, FindsASetByItsWeightsAloneInAnyUnit) {
  const auto weighed = [](double unit, double boost) {
    Trial trial{deal(clique(60))};
    set_weights(trial.edges, 1, [&](VertexId source, VertexId target, RandomStream& random) {
      return unit / (1 - random.uniform()) * (std::max(source, target) < 8 ? boost : 1);
    });
    return detect(world(), trial);
  };
  EXPECT_FALSE(weighed(1, 1).detected);
  const Detection dollars = weighed(1, 100);
  const Detection cents = weighed(100, 100);
  ASSERT_TRUE(dollars.detected);
  EXPECT_EQ(dollars.sets[0].vertices, (std::vector<VertexId>{0, 1, 2, 3, 4, 5, 6, 7}));
  EXPECT_EQ(cents.sets[0].vertices, dollars.sets[0].vertices);
  EXPECT_NEAR(cents.log_evidence, dollars.log_evidence, 1e-8);
  EXPECT_NEAR(cents.sets[0].weight / dollars.sets[0].weight, 100, 1e-8);
}

TEST(Detect, FindsASetNoDenserThanTheRestWhoseFewEdgesAreAllHeavy) {
  Trial trial{deal(random_rows(300, 7000, 2))};
  trial.planted.assign(1, {});
  for (VertexId member = 0; member < 30; ++member) trial.planted[0].members.push_back(member);
  const auto weigh = [&](double boost) {
    set_weights(trial.edges, 1, [&](VertexId source, VertexId target, RandomStream& random) {
      return std::lognormal_distribution<double>()(random) * (std::max(source, target) < 30 ? boost : 1);
    });
  };
  weigh(20);
  EXPECT_GE(recovery(trial), 0.7);
  weigh(1);
  EXPECT_FALSE(detect(world(), trial).detected);
}

TEST(Detect, FindsHeavyEdgesAmongTheHubsUnlessAllTheirEdgesAreHeavy) {
  GeneratorOptions options = rmat({});
  options.family = GraphFamily::chung_lu;
  Trial trial = generated(world(), options);
  trial.planted.assign(1, {});
  for (VertexId hub = 0; hub < 12; ++hub) trial.planted[0].members.push_back(hub);
  set_weights(trial.edges, 1, [](VertexId source, VertexId target, RandomStream& random) {
    return (1 + 9 * random.uniform()) * (std::max(source, target) < 12 ? 100 : 1);
  });
  EXPECT_GE(recovery(trial), 0.9);
  set_weights(trial.edges, 1, [](VertexId source, VertexId target, RandomStream& random) {
    return (1 + 9 * random.uniform()) * (source < 12 ? 10 : 1) * (target < 12 ? 10 : 1);
  });
  EXPECT_FALSE(detect(world(), trial).detected);
}

TEST(Detect, KeepsWeaklyAttachedMembers) {
  GeneratorOptions options = rmat({{15, 0.3}});
  options.family = GraphFamily::chung_lu;
  options.snapshots = 8;
  EXPECT_GE(recovery(generated(world(), options)), 0.85);
  options.plants.clear();
  EXPECT_FALSE(detect(world(), generated(world(), options)).detected);
}

TEST(Detect, LeavesOutKnownGroupsButNotTheirMembers) {
  const Trial trial{deal(random_rows(800, 2400, 6) + clique(12) + clique(9, 10))};
  const Detection both = detect(world(), trial);
  ASSERT_EQ(both.sets.size(), 2U);
  DetectOptions options;
  options.exclude = {both.sets[0].vertices};
  const Detection rest = detect(world(), trial, options);
  ASSERT_EQ(rest.sets.size(), 1U);
  EXPECT_EQ(rest.sets[0].vertices, both.sets[1].vertices);
  EXPECT_EQ(rest.sets[0].edges, 35U);
}

TEST(Detect, KeepsToItsLimits) {
  const Trial trial{deal(disjoint_cliques(20, 10))};
  EXPECT_EQ(detect(world(), trial).sets.size(), 20U);
  DetectOptions options;
  options.max_sets = 4;
  EXPECT_EQ(detect(world(), trial, options).sets.size(), 4U);
  options.max_size = 9;
  EXPECT_EQ(detect(world(), trial, options).sets.at(0).vertices.size(), 9U);
  options.level = 1e-300;
  EXPECT_FALSE(detect(world(), trial, options).detected);
}

}  // namespace
}  // namespace residua::test
