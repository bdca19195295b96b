#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "graph/generate/generate_thanksgiving.hpp"
#include "linalg/dense/adam.hpp"
#include "nodes/reproduce/training.hpp"
#include "scene.hpp"
#include "tables.hpp"

namespace residua::test {
namespace {

Precise precise(const nodes::Matrix& matrix) {
  Precise copy(matrix.rows, matrix.width);
  copy.values.assign(matrix.values.begin(), matrix.values.end());
  return copy;
}

TEST(Adam, FirstStepIsTheRateAndAParabolaIsDescended) {
  Adam<double> adam(2, {0.1});
  std::vector<double> point = {3, -40};
  for (int step = 0; step < 2000; ++step) {
    adam.step(point, std::vector<double>{2 * (point[0] - 1), 200 * (point[1] + 30)});
    if (step > 0) continue;
    EXPECT_NEAR(point[0], 2.9, 1e-8);
    EXPECT_NEAR(point[1], -39.9, 1e-8);
  }
  EXPECT_NEAR(point[0], 1, 1e-2);
  EXPECT_NEAR(point[1], -30, 1e-2);
}

TEST(GraphNetwork, MessagesAreMeansOverTheClosedNeighbourhood) {
  Scene scene = mixed_scene(30);
  const Precise input = nodes::Messages(scene.problem()).encode(precise(scene.features.values));
  const Dense found = scene.whole(input);
  const Dense values = scene.whole(scene.features.values);
  Dense weights = scene.adjacency();
  double total = 0;
  for (const auto& row : weights) total = std::accumulate(row.begin(), row.end(), total);
  for (std::size_t vertex = 0; vertex < 30; ++vertex) {
    std::vector<double>& row = weights[vertex];
    row[vertex] = total / static_cast<double>(2 * scene.graph.counts.edges);
    for (std::size_t column = 0; column < input.width; ++column) {
      double sum = 0;
      for (std::size_t other = 0; other < 30; ++other) sum += row[other] * values[other][column];
      EXPECT_NEAR(found[vertex][column], sum / std::accumulate(row.begin(), row.end(), 0.0), 1e-12);
    }
  }
}

TEST(GraphNetwork, GradientsMatchFiniteDifferences) {
  for (const bool own_weights : {false, true}) {
    Scene scene = mixed_scene(300);
    scene.options.network.hidden = 3;
    scene.options.network.own_weights = own_weights;
    const nodes::Problem problem = scene.problem();
    nodes::Messages messages(problem);
    nodes::Exercise exercise{{}, precise(scene.features.values)};
    exercise.input = messages.encode(exercise.targets);
    for (std::size_t entry = 0; entry < exercise.targets.values.size(); entry += 3)
      exercise.targets.values[entry] = NAN;
    nodes::GraphNetwork network(problem, messages, exercise.targets.width, RandomKey(1, "test"));
    RandomStream random(5);
    for (double& parameter : network.parameters()) parameter = random.uniform() - 0.5;
    const nodes::Fold fold(problem, 0);
    Precise slopes;
    const auto loss = [&] {
      return squared_error(world(), network.predict(exercise.input, nodes::GraphNetwork::Purpose::learning),
                           exercise.targets, fold, nodes::Role::taught, &slopes);
    };
    loss();
    const std::vector<double> gradient = network.gradient(slopes);
    expect_gradient(network.parameters(), gradient, loss);
  }
}

class Reproducers : public testing::TestWithParam<std::string> {};
INSTANTIATE_TEST_SUITE_P(, Reproducers, testing::Values("hide", "mask"),
                         [](const auto& each) { return each.param; });

TEST_P(Reproducers, AgreeAcrossRanks) {
  const auto reproduce = [&](const Communicator& comm) {
    Scene scene = mixed_scene(200, comm);
    scene.options.network.own_weights = true;
    return scene.reproduce(GetParam());
  };
  EXPECT_EQ(reproduce(world()), reproduce(alone()));
}

// With folds, not even the training carries a value to its prediction.
TEST_P(Reproducers, ChangingAValueLeavesItsPredictionToTheBit) {
  constexpr VertexId kVertex = 10;
  for (const bool own_weights : {false, true}) {
    Scene scene = scene_of(thanksgiving(7, {3, 3, 0.1, 0}));
    scene.options.network.folds = 2;
    scene.options.network.epochs = 15;
    scene.options.network.masks = 3;
    scene.options.network.own_weights = own_weights;
    const Dense before = scene.reproduce(GetParam());
    if (const auto row = scene.graph.find_owned(kVertex)) scene.features.values.row(*row)[1] = 25;
    const Dense after = scene.reproduce(GetParam());
    EXPECT_NE(before[kVertex][1], 0);
    EXPECT_EQ(after[kVertex][1], before[kVertex][1]);
    EXPECT_NE(after[kVertex], before[kVertex]);
  }
}

// Each of these would be learned at once if any of its columns reached the input.
TEST_P(Reproducers, NoiseIsNotReproducedButACopyIs) {
  const auto noise = [](std::uint64_t column, VertexId id) {
    return RandomKey(column, "test").stream(id).uniform();
  };
  Scene scene(graph_of(cycle(600)), [&](const Graph& graph) -> VertexAttributes {
    return TableOf(graph)
        .texts("kind", [&](VertexId id) { return std::to_string(static_cast<int>(3 * noise(0, id))) + "x"; })
        .numbers("noise", [&](VertexId id) { return noise(1, id); })
        .numbers("original", [&](VertexId id) { return noise(2, id); })
        .numbers("copy", [&](VertexId id) { return noise(2, id); });
  });
  scene.options.network.own_weights = true;
  const Dense values = scene.whole(scene.features.values);
  const Dense found = scene.reproduce(GetParam());
  ASSERT_EQ(values[0].size(), 6U);
  for (std::size_t column = 0; column < 6; ++column) {
    double error = 0;
    for (std::size_t row = 0; row < 600; ++row)
      error += std::pow(found[row][column] - values[row][column], 2) / 600;
    EXPECT_TRUE(column < 4 ? error > 0.9 : error < 0.3) << "column " << column << ": " << error;
  }
}

TEST(Hide, ColumnsThatShareANetworkAreHiddenFromEachOther) {
  const auto noise = [](VertexId id) { return RandomKey(1, "test").stream(id).uniform(); };
  Scene scene(graph_of(cycle(300)), [&](const Graph& graph) -> VertexAttributes {
    return TableOf(graph).numbers("original", noise).numbers("copy", noise);
  });
  scene.options.network.networks = 1;
  const Dense found = scene.reproduce("hide");
  EXPECT_EQ(found, Dense(300, found[0]));
}

TEST_P(Reproducers, RevealSwappedFeaturesThatADetectorAloneMisses) {
  const GeneratorOptions options = thanksgiving(9, {5, 4, 0.1, 0.08});
  const auto swapped = [vertices = SwappedVertices(options)](VertexId id) { return vertices.contains(id); };
  Scene scene = scene_of(options);
  EXPECT_NEAR(auc(scene.scores("ocsvm"), swapped), 0.5, 0.15);
  EXPECT_GT(auc(scene.scores("ocsvm", GetParam()), swapped), 0.95);
}

TEST_P(Reproducers, ASampleTrainsAsWellAndAgreesAcrossRanks) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::bipartite}) {
    GeneratorOptions options = thanksgiving(11, {3, 4, 0.05, 0});
    options.kind = kind;
    options.weighted = true;
    const auto error = [&](const Communicator& comm, std::uint64_t sample) {
      Scene scene = scene_of(options, comm);
      scene.options.network.sample = sample;
      scene.options.network.hidden = 4;
      scene.options.network.rate = 0.05;
      scene.options.network.epochs = 40;
      const nodes::Matrix found = nodes::find_reproducer(GetParam())(scene.problem());
      double sum = 0;
      for (std::size_t entry = 0; entry < found.values.size(); ++entry)
        sum += std::pow(found.values[entry] - scene.features.values.values[entry], 2) / (3 * 2048);
      return comm.sum(sum);
    };
    const double sampled = error(world(), 2000);
    const double whole = error(alone(), 2048);
    EXPECT_NEAR(sampled, error(alone(), 2000), 1e-12);
    EXPECT_NE(sampled, whole);
    EXPECT_NEAR(sampled, whole, 0.05);
    EXPECT_LT(sampled, 0.4);
  }
}

TEST_P(Reproducers, ASampleMayMissEveryEdge) {
  EdgeList edges = deal(path(2));
  for (VertexId vertex = 0; vertex < 1000; ++vertex) edges.declared.push_back(vertex);
  Scene scene(build_graph(world(), std::move(edges)), [](const Graph& graph) -> VertexAttributes {
    const auto value = [](VertexId id) { return static_cast<double>(id % 10); };
    return TableOf(graph).numbers("original", value).numbers("copy", value);
  });
  scene.options.network.sample = 100;
  scene.options.network.epochs = 20;
  const Dense found = scene.reproduce(GetParam());
  EXPECT_GT(found[509][0] + found[509][1], found[500][0] + found[500][1]);
}

}  // namespace
}  // namespace residua::test
