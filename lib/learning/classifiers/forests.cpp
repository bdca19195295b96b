#include "learning/classifiers/tree.hpp"
#include "learning/logistic.hpp"

// The three classifiers that add up trees.
namespace residua::learning {
namespace {

constexpr TreeShape kSingleShape = {6, 20, 50};
constexpr TreeShape kBaggedShape = {8, 20};
constexpr std::size_t kBaggedTrees = 25;
constexpr TreeShape kBoostedShape = {3, 3};
constexpr std::size_t kBoostingSteps = 60;
constexpr float kBoostingRate = 0.15F;

std::vector<float> sum_of_trees(const Parameters& trees, std::size_t depth, Points points) {
  std::vector<float> sums(points.rows);
  for (std::size_t tree = 0; tree < trees.size() / tree_size(depth); ++tree)
    add_tree(&trees[tree * tree_size(depth)], depth, points, sums);
  return sums;
}

/// For trees whose leaves hold shares of links.
template <std::size_t Depth>
std::vector<float> mean_share_margins(const Parameters& trees, Points points) {
  const std::size_t count = trees.size() / tree_size(Depth);
  std::vector<float> margins = sum_of_trees(trees, Depth, points);
  for (float& margin : margins) margin = soft_log_odds(margin / static_cast<float>(count));
  return margins;
}

std::vector<float> boosted_margins(const Parameters& trees, Points points) {
  return sum_of_trees(trees, kBoostedShape.depth, points);
}

Parameters train_single(Points points, Span<const std::uint8_t> links, RandomKey /*key*/) {
  std::vector<Mass> masses;
  for (const std::uint8_t link : links) masses.push_back({static_cast<float>(link), 1});
  Parameters tree;
  TreeGrower(points, kSingleShape).grow(masses, tree);
  return tree;
}

Parameters train_bagged(Points points, Span<const std::uint8_t> links, RandomKey key) {
  TreeGrower grower(points, kBaggedShape);
  Parameters trees;
  for (std::size_t tree = 0; tree < kBaggedTrees; ++tree) {
    std::vector<Mass> masses(points.rows);
    RandomStream random = key.stream(tree);
    for (std::size_t draws = 0; draws < points.rows; ++draws) {
      const std::size_t point = random.below(points.rows);
      masses[point].sum += static_cast<float>(links[point]);
      ++masses[point].weight;
    }
    grower.grow(masses, trees);
  }
  return trees;
}

/// Each tree is a short Newton step on the log-loss of a random half of the points.
Parameters train_boosted(Points points, Span<const std::uint8_t> links, RandomKey key) {
  TreeGrower grower(points, kBoostedShape);
  Parameters trees;
  const auto linked = static_cast<float>(std::count(links.begin(), links.end(), 1));
  std::vector<float> log_odds(points.rows, soft_log_odds(linked / static_cast<float>(points.rows)));
  std::vector<Mass> masses(points.rows);
  for (std::size_t step = 0; step < kBoostingSteps; ++step) {
    RandomStream random = key.stream(step);
    for (std::size_t point = 0; point < points.rows; ++point) {
      const auto drawn = static_cast<float>(random.below(2));
      const auto chance = static_cast<float>(probability_of(log_odds[point]));
      masses[point] = {drawn * kBoostingRate * (static_cast<float>(links[point]) - chance),
                       drawn * chance * (1 - chance)};
    }
    grower.grow(masses, trees);
    add_tree(&trees[step * tree_size(kBoostedShape.depth)], kBoostedShape.depth, points, log_odds);
  }
  return trees;
}

}  // namespace

const Method kDecisionTree = {train_single, mean_share_margins<kSingleShape.depth>};
const Method kBagging = {train_bagged, mean_share_margins<kBaggedShape.depth>};
const Method kBoostedTrees = {train_boosted, boosted_margins};

}  // namespace residua::learning
