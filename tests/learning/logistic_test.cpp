#include "learning/logistic.hpp"

#include <gtest/gtest.h>

#include "learning/table.hpp"
#include "support/world.hpp"

namespace residua::learning {
namespace {

using test::world;

TEST(Logistic, GivesTheOddsRatioOfATwoByTwoTable) {
  // 1 of 4 rows link at 10, and 3 of 5 at 12.
  const std::vector<float> values = {10, 10, 10, 10, 12, 12, 12, 12, 12};
  const std::vector<std::uint8_t> links = {1, 0, 0, 0, 1, 1, 1, 0, 0};
  const LogisticFit fit = fit_logistic(world(), {values}, links, {{}, nullptr, {}, 0});
  EXPECT_NEAR(fit.model.weights[0], std::log(1.5 * 3) / 2, 1e-4);
  EXPECT_NEAR(probability_of(fit.model.log_odds({values}, {0, 1})[0]), 0.25, 1e-4);
  EXPECT_NEAR(fit.log_likelihood, std::log(0.25 * std::pow(0.75, 3) * std::pow(0.6, 3) * 0.4 * 0.4), 1e-6);
}

TEST(Logistic, DoesNotSeeTheRowsThatAreLeftOut) {
  const std::vector<float> values = {0, 0, 0, 1, 1, 1, 1, 0};
  const std::vector<std::uint8_t> links = {1, 0, 0, 1, 1, 0, 0, 1};
  const std::vector<std::uint8_t> left_out = {0, 0, 0, 0, 0, 0, 1, 1};
  const Logistic model = fit_logistic(world(), {values}, links, {{}, nullptr, left_out, 0}).model;
  EXPECT_NEAR(model.weights[0], std::log(4), 1e-4);
}

TEST(Logistic, OffsetsUndoASamplingThatDependsOnTheFeature) {
  std::vector<float> values;
  std::vector<float> offsets;
  std::vector<std::uint8_t> links;
  RandomStream random(1);
  for (int row = 0; row < 200'000; ++row) {
    const double value = 2 * random.uniform();
    const bool linked = random.uniform() < probability_of(-6 + 2 * value);
    const double rate = 0.02 * std::exp(value);
    if (!linked && random.uniform() >= rate) continue;
    values.push_back(static_cast<float>(value));
    offsets.push_back(static_cast<float>(-std::log(rate)));
    links.push_back(linked ? 1 : 0);
  }
  const Logistic model = fit_logistic(world(), {values}, links, {offsets}).model;
  EXPECT_EQ(model.weights, fit_logistic(test::alone(), {values}, links, {offsets}).model.weights);
  EXPECT_NEAR(model.intercept, -6, 0.2);
  EXPECT_NEAR(model.weights[0], 2, 0.12);
}

TEST(Logistic, StaysFiniteWhereColumnsRepeatSeparateOrAreConstant) {
  const std::vector<float> values = {0, 1, 2, 3};
  const std::vector<float> constant = {0.1F, 0.1F, 0.1F, 0.1F};
  const std::vector<std::uint8_t> links = {0, 0, 1, 1};
  const Logistic start{5, {-40}};
  for (const Logistic* from : {static_cast<const Logistic*>(nullptr), &start}) {
    const Logistic model = fit_logistic(world(), {values, values, constant}, links, {{}, from}).model;
    EXPECT_NEAR(model.weights[0], model.weights[1], 1e-6);
    EXPECT_EQ(model.weights[2], 0);
    EXPECT_GT(model.weights[0], 0);
    EXPECT_NEAR(model.intercept + 3 * model.weights[0], 0, 1e-4);
  }
}

TEST(Examples, AreGatheredInTheOrderOfTheirPairs) {
  Examples mine{{{}, {{"twice", {}}}}, {}, {}};
  for (VertexId id = 10; id-- > 0;) {
    if (home_rank(id, world().size()) != world().rank()) continue;
    mine.table.pairs.push_back({id, 20});
    mine.table.columns[0].values.push_back(static_cast<float>(2 * id));
    mine.links.push_back(id % 2);
    mine.offsets.push_back(static_cast<float>(id));
  }
  const Examples all = gather_examples(world(), mine);
  ASSERT_EQ(all.table.rows(), 10);
  for (std::size_t row = 0; row < 10; ++row) {
    EXPECT_EQ(all.table.pairs[row].source, row);
    EXPECT_EQ(all.table.select({"twice"})[0][row], 2 * all.offsets[row]);
    EXPECT_EQ(all.offsets[row], static_cast<float>(row));
    EXPECT_EQ(all.links[row], row % 2);
  }
}

}  // namespace
}  // namespace residua::learning
