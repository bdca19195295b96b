#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "nodes/detectors/energy_model.hpp"
#include "nodes/detectors/points.hpp"
#include "nodes/detectors/svm_dual.hpp"
#include "scene.hpp"
#include "tables.hpp"

namespace residua::test {
namespace {

double squared_distance(const std::vector<double>& a, const std::vector<double>& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0.0, std::plus(),
                            [](double x, double y) { return (x - y) * (x - y); });
}

class Detectors : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Detectors, testing::Values("ocsvm", "meg", "madan", "paican"),
                         [](const auto& each) { return each.param; });

TEST_P(Detectors, AgreeAcrossRanks) {
  const auto score = [&](const Communicator& comm) {
    Scene scene = mixed_scene(150, comm);
    scene.options.network.epochs = 12;
    scene.options.meg_steps = 5;
    scene.options.probes = 20;
    scene.options.augmentation = nodes::Augmentation::both;
    return scene.scores(GetParam(), "mask");
  };
  const std::vector<double> found = score(world());
  const std::vector<double> expected = score(alone());
  const auto [least, greatest] = std::minmax_element(expected.begin(), expected.end());
  EXPECT_LT(*least, *greatest);
  for (std::size_t vertex = 0; vertex < found.size(); ++vertex)
    EXPECT_NEAR(found[vertex], expected[vertex], 1e-9 * (*greatest - *least));
}

TEST_P(Detectors, ScoreTheSmallestGraph) {
  Scene scene(graph_of(path(2)), [](const Graph& graph) -> VertexAttributes {
    return TableOf(graph).numbers("x", [](VertexId id) { return static_cast<double>(id); });
  });
  scene.options.meg_steps = 1;
  for (const char* method : {"none", "hide", "mask"}) {
    for (const double score : scene.scores(GetParam(), method)) EXPECT_TRUE(std::isfinite(score)) << method;
  }
}

TEST(Augmentation, SetsFeaturesReproductionAndResidualSideBySide) {
  Scene scene = mixed_scene(20);
  nodes::Matrix ones = scene.features.values;
  std::fill(ones.values.begin(), ones.values.end(), 1);
  scene.options.augmentation = nodes::Augmentation::both;
  const Dense values = scene.whole(scene.features.values);
  const Dense points = scene.whole(augmented(scene.problem(), &ones));
  EXPECT_EQ(points[1][3], values[1][3]);
  EXPECT_EQ(points[1][8], 1);
  EXPECT_NEAR(points[1][13], values[1][3] - 1, 1e-6);
  EXPECT_EQ(points[7][14], 0);
}

TEST(Sample, IsTheSameOnAnyRanks) {
  const auto sample = [](const Communicator& comm) {
    const Scene scene = mixed_scene(400, comm);
    return nodes::sample_points(scene.graph, scene.features.values, 100, RandomKey(1, "test"));
  };
  const nodes::Sample found = sample(world());
  const nodes::Sample expected = sample(alone());
  EXPECT_NEAR(static_cast<double>(found.ids.size()), 100, 30);
  EXPECT_EQ(found.ids, expected.ids);
  EXPECT_EQ(found.points.values, expected.points.values);
}

TEST(OneClassSvm, DiagonalKernelHasAClosedForm) {
  nodes::Matrix kernel(3, 3);
  kernel.values = {1, 0, 0, 0, 4, 0, 0, 0, 8};
  // The first would take 8/11, but is held to 1/2. The others share the rest as 1/4 to 1/8.
  const nodes::SvmDual dual = nodes::solve_svm_dual(kernel, 2.0 / 3);
  EXPECT_NEAR(dual.weights[0], 1.0 / 2, 1e-6);
  EXPECT_NEAR(dual.weights[1], 1.0 / 3, 1e-6);
  EXPECT_NEAR(dual.weights[2], 1.0 / 6, 1e-6);
  EXPECT_NEAR(dual.level, 4.0 / 3, 1e-6);
}

/// Moves the weights to the nearest that add up to 1 and lie between 0 and the cap.
void project(std::vector<double>& weights, double cap) {
  double shift = 0;
  for (int halving = 0; halving < 45; ++halving) {
    double sum = 0;
    for (const double weight : weights) sum += std::clamp(weight + shift, 0.0, cap);
    shift += std::ldexp(sum < 1 ? 1 : -1, -halving);
  }
  for (double& weight : weights) weight = std::clamp(weight + shift, 0.0, cap);
}

TEST(OneClassSvm, MatchesProjectedGradientDescent) {
  constexpr std::size_t kSize = 16;
  Scene scene = scene_of(thanksgiving(4, {4, 1, 1, 0}));
  scene.options.nu = 0.4;
  const Dense points = scene.whole(scene.features.values);
  Dense kernel(kSize);
  for (std::size_t row = 0; row < kSize; ++row) {
    for (const auto& point : points)
      kernel[row].push_back(std::exp(-squared_distance(points[row], point) / 4));
  }
  std::vector<double> weights(kSize, 1.0 / kSize);
  std::vector<double> sums(kSize);
  for (int step = 0; step < 800; ++step) {
    for (std::size_t row = 0; row < kSize; ++row)
      sums[row] = std::inner_product(weights.begin(), weights.end(), kernel[row].begin(), 0.0);
    for (std::size_t row = 0; row < kSize; ++row) weights[row] -= 0.4 * sums[row];
    project(weights, 1 / (0.4 * kSize));
  }
  double level = 0;
  for (std::size_t row = 0; row < kSize; ++row) level = std::max(level, weights[row] > 0 ? sums[row] : 0);
  const std::vector<double> scores = scene.scores("ocsvm");
  for (std::size_t row = 0; row < kSize; ++row) EXPECT_NEAR(scores[row], level - sums[row], 1e-5);
}

TEST(OneClassSvm, ASampleLeavesTheShareNuOutside) {
  Scene scene = scene_of(thanksgiving(13, {3, 0, 1, 0}));
  scene.options.nu = 0.1;
  const std::vector<double> scores = scene.scores("ocsvm");
  const auto outside = std::count_if(scores.begin(), scores.end(), [](double score) { return score > 0; });
  EXPECT_NEAR(static_cast<double>(outside) / 8192, 0.1, 0.02);
}

TEST(Meg, GradientsMatchFiniteDifferences) {
  if (world().size() > 1) GTEST_SKIP() << "the model does not communicate";
  nodes::EnergyModel<double> model(3, RandomKey(1, "test"));
  Precise data(3, 3);
  Precise noise(3, nodes::EnergyModel<double>::kNoiseWidth);
  RandomStream random(2);
  for (Precise* panel : {&data, &noise}) {
    for (double& value : panel->values) value = 4 * random.uniform() - 2;
  }
  model.differentiate(data, noise);
  const nodes::EnergyModel<double> found = model;
  const auto energy_loss = [&] { return model.differentiate(data, noise).energy; };
  const auto generator_loss = [&] { return model.differentiate(data, noise).generator; };
  expect_gradient(model.energy.parameters, found.energy.gradient, energy_loss, 503);
  expect_gradient(model.generator.parameters, found.generator.gradient, generator_loss, 211);
  expect_gradient(model.statistics.parameters, found.statistics.gradient, generator_loss, 53);

  const residua::Rows<double> slopes = model.energy_slopes(data);
  std::vector<double> point(data.row(0), data.row(1));
  expect_gradient(point, {slopes.row(0), slopes.row(1)}, [&] {
    return *model.energies({point.data(), 1, 3}).data;
  });
}

TEST(Meg, FindsPointsFarFromTheRest) {
  if (world().size() > 1) GTEST_SKIP() << "training takes long, and is the same on one rank";
  Scene scene = scene_of(thanksgiving(9, {4, 0, 1, 0}));
  const auto is_far = [](VertexId id) { return id % 32 == 0; };
  for (LocalId row = 0; row < scene.graph.owned(); ++row) {
    for (std::size_t column = 0; column < 4 && is_far(scene.graph.ids[row]); ++column)
      scene.features.values.row(row)[column] *= 5;
  }
  EXPECT_GT(auc(scene.scores("meg"), is_far), 0.8);
}

/// By many small steps of the heat equation, taken by squaring.
std::vector<double> dense_madan(const Scene& scene) {
  Dense points = scene.whole(scene.features.values);
  for (std::size_t column = 0; column < points[0].size(); ++column) {
    const auto [low, high] = std::minmax_element(
        points.begin(), points.end(), [&](const auto& a, const auto& b) { return a[column] < b[column]; });
    const double range = (*high)[column] - (*low)[column];
    for (auto& point : points) point[column] /= range;
  }
  Dense heat = scene.adjacency();
  const std::size_t size = heat.size();
  double total = 0;
  for (std::size_t row = 0; row < size; ++row) {
    for (std::size_t other = 0; other < size; ++other)
      total += heat[row][other] *= std::exp(-squared_distance(points[row], points[other]) /
                                            (2 * std::pow(scene.options.bandwidth, 2)));
  }
  constexpr int kSquarings = 24;
  for (std::size_t row = 0; row < size; ++row) {
    for (double& rate : heat[row])
      rate *= std::ldexp(scene.options.diffusion * static_cast<double>(size) / total, -kSquarings);
    heat[row][row] = 1 - std::accumulate(heat[row].begin(), heat[row].end(), 0.0);
  }
  for (int squaring = 0; squaring < kSquarings; ++squaring) {
    const Dense half = heat;
    for (std::size_t row = 0; row < size; ++row) {
      for (std::size_t other = 0; other < size; ++other)
        heat[row][other] = std::inner_product(half[row].begin(), half[row].end(), half[other].begin(), 0.0);
    }
  }
  std::vector<double> norms;
  for (const auto& row : heat) norms.push_back(std::sqrt(squared_distance(row, std::vector<double>(size))));
  return norms;
}

TEST(Madan, MatchesTheDenseHeatKernel) {
  Scene scene = mixed_scene(25);
  scene.options.bandwidth = 0.7;
  for (const double time : {0.3, 40.0}) {
    scene.options.diffusion = time;
    const std::vector<double> expected = dense_madan(scene);
    const std::vector<double> found = scene.scores("madan");
    for (std::size_t vertex = 0; vertex < found.size(); ++vertex)
      EXPECT_NEAR(found[vertex], expected[vertex], 1e-6);
  }
}

TEST(Madan, ProbesAreWithinTheirStatedError) {
  Scene scene = mixed_scene(400);
  const std::vector<double> exact = scene.scores("madan");
  scene.options.probes = 50;
  const std::vector<double> estimate = scene.scores("madan");
  double squares = 0;
  for (std::size_t vertex = 0; vertex < 400; ++vertex)
    squares += std::pow(estimate[vertex] / exact[vertex] - 1, 2) / 400;
  EXPECT_GT(squares, 0);
  EXPECT_LT(squares, 1.0 / (2 * 50));
}

TEST(Madan, AHubAddsNoProductsAndLittleError) {
  Scene scene(graph_of(star(300) + random_rows(300, 300, 2)), [](const Graph& graph) -> VertexAttributes {
    return TableOf(graph).numbers("x", [](VertexId id) { return static_cast<double>(id % 5); });
  });
  scene.options.probes = 256;
  const std::vector<double> estimate = scene.scores("madan");
  EXPECT_LE(scene.neighbours.products(), 256 * 13);
  scene.options.probes = 0;
  const std::vector<double> exact = scene.scores("madan");
  double squares = 0;
  for (std::size_t vertex = 0; vertex < exact.size(); ++vertex)
    squares += std::pow(estimate[vertex] / exact[vertex] - 1, 2) / static_cast<double>(exact.size());
  EXPECT_LT(std::sqrt(squares), 0.045);
  EXPECT_NEAR(estimate[0] / exact[0], 1, 0.15);
}

}  // namespace
}  // namespace residua::test
