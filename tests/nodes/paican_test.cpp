#include <gtest/gtest.h>

#include <cmath>
#include <numeric>

#include "nodes/detectors/partial_anomalies.hpp"
#include "nodes/detectors/spectral_clusters.hpp"
#include "scene.hpp"
#include "tables.hpp"

namespace residua::test {
namespace {

constexpr std::size_t kVertices = 16;
constexpr std::size_t kColumns = 3;

std::uint8_t level_of(VertexId vertex, std::size_t column) {
  return static_cast<std::uint8_t>((vertex / (column + 1)) % 3);
}

/// The model with two clusters, pair by pair. A kind is a cluster of vertices with good edges, or 2 for the
/// rest.
struct DenseModel {
  [[nodiscard]] double chance(std::size_t vertex, std::size_t kind) const {
    const double good = states[vertex][0] + states[vertex][2];
    return kind == 2 ? 1 - good : good * clusters[vertex][kind];
  }

  /// What a vertex's end multiplies a pair's rate by.
  [[nodiscard]] double factor(std::size_t vertex, std::size_t kind, std::size_t other_kind) const {
    if (kind < 2 && other_kind == 2) return 1;
    double degree = 0;
    for (std::size_t other = 0; other < kVertices; ++other)
      degree += adjacency[vertex][other] * (kind == 2 ? 1 : 1 - chance(other, 2));
    return degree;
  }

  [[nodiscard]] double rate(std::size_t kind, std::size_t other_kind) const {
    // Beside a bad vertex, the good ones' clusters do not matter.
    const auto share = [&](std::size_t vertex, std::size_t own, std::size_t other) {
      return own < 2 && other == 2 ? 1 - chance(vertex, 2) : chance(vertex, own);
    };
    double edges = 0;
    double room = 0;
    for (std::size_t a = 0; a < kVertices; ++a) {
      for (std::size_t b = 0; b < kVertices; ++b) {
        const double both = share(a, kind, other_kind) * share(b, other_kind, kind);
        edges += both * adjacency[a][b];
        room += both * factor(a, kind, other_kind) * factor(b, other_kind, kind);
      }
    }
    return edges / room;
  }

  [[nodiscard]] double edge_likelihood(std::size_t vertex, std::size_t kind) const {
    double sum = 0;
    for (std::size_t other_kind = 0; other_kind < 3; ++other_kind) {
      const double base = rate(kind, other_kind) * factor(vertex, kind, other_kind);
      for (std::size_t other = 0; other < kVertices; ++other) {
        const double mean = base * factor(other, other_kind, kind);
        if (other != vertex)
          sum += chance(other, other_kind) * (adjacency[vertex][other] * std::log(mean) - mean);
      }
    }
    return sum;
  }

  [[nodiscard]] double feature_likelihood(std::size_t vertex, std::size_t cluster) const {
    double sum = 0;
    for (std::size_t column = 0; column < kColumns; ++column) {
      double alike = 0;
      double all = 0;
      for (std::size_t other = 0; other < kVertices; ++other) {
        const double weight = (states[other][0] + states[other][1]) * clusters[other][cluster];
        all += weight;
        alike += level_of(other, column) == level_of(vertex, column) ? weight : 0;
      }
      sum += std::log(alike / all);
    }
    return sum;
  }

  Dense adjacency;
  Dense clusters;
  Dense states;
};

double total(const Dense& chances, std::size_t column) {
  return std::accumulate(chances.begin(), chances.end(), 0.0,
                         [&](double sum, const auto& row) { return sum + row[column]; });
}

TEST(Paican, AStepMatchesTheSumOverAllPairs) {
  Scene scene = scene_of(thanksgiving(4, {1, 1, 1, 0}));
  const LocalId owned = scene.graph.owned();
  nodes::Levels levels{{owned, kColumns}, kColumns * std::log(1.0 / 3)};
  const std::vector<std::uint32_t> start(owned);
  for (LocalId row = 0; row < owned; ++row) {
    for (std::size_t column = 0; column < kColumns; ++column)
      levels.values.row(row)[column] = level_of(scene.graph.ids[row], column);
  }
  nodes::PartialAnomalies model(scene.graph, scene.neighbours, levels, start, 2);
  for (LocalId row = 0; row < owned; ++row) {
    RandomStream random = RandomKey(1, "test").stream(scene.graph.ids[row]);
    for (Precise* chances : {&model.clusters, &model.states}) {
      double rest = 1;
      for (std::size_t item = 0; item < chances->width; ++item)
        rest -= chances->row(row)[item] = rest * (item + 1 < chances->width ? random.uniform() : 1);
    }
  }
  const DenseModel dense{scene.adjacency(), scene.whole(model.clusters), scene.whole(model.states)};
  model.maximise();
  model.expect(1);
  const Dense clusters = scene.whole(model.clusters);
  const Dense states = scene.whole(model.states);
  const std::vector<double> log_odds = scene.whole(model.log_odds());
  for (std::size_t vertex = 0; vertex < kVertices; vertex += 3) {
    const std::vector<double>& old = dense.states[vertex];
    double logits[2];
    double bad_edges = dense.edge_likelihood(vertex, 2);
    double bad_features = levels.log_chance;
    for (std::size_t cluster = 0; cluster < 2; ++cluster) {
      const double edges = dense.edge_likelihood(vertex, cluster);
      const double features = dense.feature_likelihood(vertex, cluster);
      logits[cluster] = std::log(10 + total(dense.clusters, cluster)) + (old[0] + old[2]) * edges +
                        (old[0] + old[1]) * features;
      bad_edges -= clusters[vertex][cluster] * edges;
      bad_features -= clusters[vertex][cluster] * features;
    }
    EXPECT_NEAR(std::log(clusters[vertex][0] / clusters[vertex][1]), logits[0] - logits[1], 1e-3);
    const double gains[] = {0, bad_edges, bad_features, bad_edges + bad_features};
    for (std::size_t state = 1; state < 4; ++state) {
      const double prior = (1 + total(dense.states, state)) / (10 + total(dense.states, 0));
      EXPECT_NEAR(std::log(states[vertex][state] / states[vertex][0]), std::log(prior) + gains[state], 1e-3);
    }
    EXPECT_NEAR(log_odds[vertex], std::log(1 / states[vertex][0] - 1), 1e-9);
  }
}

TEST(Paican, StartsFromThePlantedCommunities) {
  Scene scene = scene_of(thanksgiving(8));
  const Buffer<std::uint32_t> found =
      spectral_clusters(scene.graph, scene.neighbours, 2, RandomKey(1, "test"));
  std::uint64_t agreeing = 0;
  for (LocalId row = 0; row < found.size(); ++row) agreeing += found[row] == scene.graph.ids[row] % 2 ? 1 : 0;
  agreeing = world().sum(agreeing);
  EXPECT_GE(std::max(agreeing, 256 - agreeing), 250U);
}

TEST(Paican, FindsBadEdgesAndBadFeatures) {
  const auto has_bad_edges = [](VertexId id) { return id % 41 == 0; };
  const auto has_bad_features = [](VertexId id) { return id % 41 == 1; };
  RandomStream random(4);
  Rows rows;
  for (VertexId a = 0; a < 300; ++a) {
    for (VertexId b = 0; b < a; ++b) {
      const double chance = has_bad_edges(a) || has_bad_edges(b) ? 0.08 : a % 3 == b % 3 ? 0.25 : 0.005;
      if (random.uniform() < chance) rows.push_back({a, b});
    }
  }
  Scene scene(graph_of(rows), [&](const Graph& graph) -> VertexAttributes {
    TableOf table(graph);
    for (std::uint64_t column = 0; column < 60; ++column) {
      table.numbers(std::to_string(column), [&](VertexId id) {
        const double chance = has_bad_features(id) ? 0.5 : column % 3 == id % 3 ? 0.9 : 0.05;
        return RandomKey(column, "test").stream(id).uniform() < chance ? 1 : 0;
      });
    }
    return table;
  });
  scene.options.clusters = 3;
  const std::vector<double> scores = scene.scores("paican");
  for (VertexId vertex = 0; vertex < 300; ++vertex)
    EXPECT_EQ(scores[vertex] > 0, has_bad_edges(vertex) || has_bad_features(vertex))
        << vertex << ": " << scores[vertex];
}

}  // namespace
}  // namespace residua::test
