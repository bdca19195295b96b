#include <gtest/gtest.h>

#include <algorithm>
#include <array>
#include <numeric>
#include <random>

#include "learning/classifier.hpp"
#include "learning/classifiers/tree.hpp"
#include "learning/validation.hpp"
#include "support/world.hpp"

namespace residua::learning {
namespace {

/// A pair links where its first feature is far from 0, on either side, which no linear rule tells.
struct Cloud {
  Cloud(std::size_t rows, std::size_t width, std::uint64_t seed) : points(rows, width) {
    RandomStream random(seed);
    std::normal_distribution<float> normal;
    for (float& value : points.values) value = on_grid(normal(random));
    for (std::size_t row = 0; row < rows; ++row)
      links.push_back(random.uniform() < (std::abs(points.row(row)[0]) > 1 ? 0.95 : 0.05) ? 1 : 0);
  }

  [[nodiscard]] Examples examples() const {
    Examples all{{links::Pairs(points.rows, links::Pair{0, 1}), {}}, links, Buffer<float>(points.rows, 0.0F)};
    for (std::size_t column = 0; column < points.width; ++column)
      all.table.add(std::to_string(column), [&](std::size_t row) { return points.row(row)[column]; });
    return all;
  }

  Panel<float> points;
  Buffer<std::uint8_t> links;
};

TEST(Classifiers, LearnWhatNoLineTellsAlikeOnAnyRanks) {
  const Examples examples = Cloud(1200, 3, 1).examples();
  const Examples fresh = Cloud(1000, 3, 2).examples();
  for (const std::string& name : classifier_names()) {
    const ClassifierFit fit = fit_classifier(test::world(), examples, name, 1);
    const ClassifierFit alone = fit_classifier(test::alone(), examples, name, 1);
    EXPECT_EQ(fit.classifier.parameters, alone.classifier.parameters) << name;
    EXPECT_EQ(fit.held_out_log_odds, alone.held_out_log_odds) << name;
    const Buffer<double> log_odds = fit.classifier.log_odds(fresh.table, fresh.offsets);
    const double auc = validate(test::world(), fresh, {}, log_odds, {}).auc;
    EXPECT_NEAR(auc, name == kLogistic ? 0.5 : 0.93, 0.06) << name;
  }
}

TEST(Classifiers, AreNotSureOfWhatFewExamplesCannotShow) {
  for (std::uint64_t seed = 1; seed <= 8; ++seed) {
    const Examples examples = Cloud(44, 2, seed).examples();
    const Classifier classifier = fit_classifier(test::alone(), examples, "bagging", 1).classifier;
    for (const double log_odds : classifier.log_odds(examples.table, examples.offsets))
      ASSERT_LT(std::abs(log_odds), 6);
  }
}

TEST(Classifiers, GiveAPointTheSameMarginInAnyCompany) {
  const Cloud cloud(203, 37, 3);
  const Points points = cloud.points;
  for (const Method& method : {kSvm, kRbfNetwork, kNearestNeighbours, kPerceptron}) {
    const Parameters parameters = method.train(points, cloud.links, {1, "test"});
    const std::vector<float> all = method.margins(parameters, points);
    for (std::size_t row = 0; row < points.rows; ++row)
      ASSERT_EQ(all[row], method.margins(parameters, points.part(row, 3))[0]);
  }
}

TEST(Classifiers, NeighboursAreThoseOfAFullSort) {
  const Cloud known(1500, 2, 4);
  const Cloud asked(40, 2, 5);
  const std::vector<float> margins = kNearestNeighbours.margins(
      kNearestNeighbours.train(known.points, known.links, {1, "test"}), asked.points);
  for (std::size_t row = 0; row < margins.size(); ++row) {
    std::vector<std::pair<double, int>> all;
    for (std::size_t other = 0; other < known.links.size(); ++other) {
      const auto gap = [&](int column) {
        return asked.points.row(row)[column] - known.points.row(other)[column];
      };
      all.emplace_back(gap(0) * gap(0) + gap(1) * gap(1), known.links[other]);
    }
    std::sort(all.begin(), all.end());
    const auto end = std::upper_bound(all.begin(), all.end(), std::pair(all[49].first, 1));
    const auto linked = std::count_if(all.begin(), end, [](auto each) { return each.second == 1; });
    EXPECT_FLOAT_EQ(margins[row],
                    soft_log_odds(static_cast<float>(linked) / static_cast<float>(end - all.begin())));
  }
}

/// The least squared error of some rows under greedy splits, by trying every one.
double greedy_error(const Cloud& cloud, const std::vector<std::size_t>& rows, int depth, std::size_t least) {
  std::array<std::vector<std::size_t>, 2> best;
  double linked = 0;
  for (const std::size_t row : rows) linked += cloud.links[row];
  const double unsplit = linked - linked * linked / static_cast<double>(rows.size());
  double lowest = unsplit;
  for (std::size_t column = 0; depth > 0 && column < cloud.points.width; ++column) {
    for (int threshold = -5; threshold < 5; ++threshold) {
      std::array<std::vector<std::size_t>, 2> sides;
      for (const std::size_t row : rows)
        sides[cloud.points.row(row)[column] > static_cast<float>(threshold) ? 1 : 0].push_back(row);
      if (std::min(sides[0].size(), sides[1].size()) < least) continue;
      const double error = greedy_error(cloud, sides[0], 0, least) + greedy_error(cloud, sides[1], 0, least);
      if (error >= lowest) continue;
      lowest = error;
      best = sides;
    }
  }
  return best[0].empty() ? unsplit
                         : greedy_error(cloud, best[0], depth - 1, least) +
                               greedy_error(cloud, best[1], depth - 1, least);
}

TEST(Trees, SplitAsATrialOfEverySplitDoes) {
  Cloud cloud(600, 19, 6);
  for (float& value : cloud.points.values) value = std::round(value);
  std::vector<Mass> masses;
  for (const std::uint8_t link : cloud.links) masses.push_back({static_cast<float>(link), 1});
  Parameters tree;
  TreeGrower(cloud.points, {4, 25}).grow(masses, tree);
  std::vector<float> fitted(masses.size());
  add_tree(tree.data(), 4, cloud.points, fitted);
  double error = 0;
  for (std::size_t row = 0; row < masses.size(); ++row) error += std::pow(fitted[row] - masses[row].sum, 2);
  std::vector<std::size_t> rows(masses.size());
  std::iota(rows.begin(), rows.end(), 0);
  EXPECT_NEAR(error, greedy_error(cloud, rows, 4, 25), 1e-3);
}

TEST(Validation, GivesTheAucOfAllPairsOfExamples) {
  Examples examples = Cloud(300, 1, 7).examples();
  for (std::size_t row = 0; row < 300; ++row) examples.offsets[row] = static_cast<float>(row % 3);
  const Buffer<float>& values = examples.table.columns[0].values;
  double beaten = 0;
  double all = 0;
  for (std::size_t pair = 0; pair < values.size() * values.size(); ++pair) {
    const std::size_t link = pair / values.size();
    const std::size_t other = pair % values.size();
    if (examples.links[link] <= examples.links[other]) continue;
    all += std::exp(other % 3);
    beaten += std::exp(other % 3) * (values[link] == values[other] ? 0.5 : values[link] > values[other]);
  }
  EXPECT_NEAR(validate(test::world(), examples, {}, Buffer<double>(300, 0.0), {"0"}).feature_aucs[0],
              beaten / all, 1e-12);
}

}  // namespace
}  // namespace residua::learning
