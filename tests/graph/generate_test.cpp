#include "graph/generate/generate.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

#include "core/error.hpp"
#include "graph/generate/generate_pairs.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

/// Time, source, target and weight.
using FullRow = std::array<double, 4>;

std::vector<FullRow> all_rows(const EdgeList& edges, const Communicator& comm = world()) {
  std::vector<FullRow> rows;
  for (std::size_t row = 0; row < edges.size(); ++row) {
    rows.push_back({edges.timed ? edges.time[row] : 0, static_cast<double>(edges.source[row]),
                    static_cast<double>(edges.target[row]), edges.weighted ? edges.weight[row] : 1});
  }
  rows = comm.gather_all(rows);
  std::sort(rows.begin(), rows.end());
  return rows;
}

std::size_t rows_inside(const EdgeList& edges, const PlantedSet& set, double time = 0) {
  const std::vector<VertexId> vertices = set.vertices();
  const std::set<double> inside(vertices.begin(), vertices.end());
  std::size_t count = 0;
  for (const FullRow& row : all_rows(edges))
    count += row[0] == time ? inside.count(row[1]) * inside.count(row[2]) : 0;
  return count;
}

/// Pearson's statistic for a sampler on 8 vertices, against the probability of each ordered pair.
template <class Probability>
double chi_squared(const GeneratorOptions& options, const Probability& probability) {
  std::vector<VertexPair> pairs(200000);
  pair_sampler(options, 3)(RandomKey(1, "test"), 0, pairs);
  std::vector<double> seen(64);
  for (const VertexPair pair : pairs) ++seen.at(pair.source * 8 + pair.target);
  double statistic = 0;
  for (unsigned cell = 0; cell < 64; ++cell) {
    const double expected = probability(cell / 8, cell % 8) * static_cast<double>(pairs.size());
    statistic += std::pow(seen[cell] - expected, 2) / expected;
  }
  return statistic;
}

constexpr double kChiSquaredLimit = 104;  // The 99.9% point at 63 degrees of freedom.

TEST(Generate, RmatDrawsFollowTheQuadrantProbabilities) {
  GeneratorOptions options;
  options.abc = {0.45, 0.25, 0.1};
  const std::array<double, 4> quadrant = {0.45, 0.25, 0.1, 0.2};
  const auto probability = [&](unsigned source, unsigned target) {
    double product = 1;
    for (unsigned bit = 0; bit < 3; ++bit) product *= quadrant[2 * (source >> bit & 1) + (target >> bit & 1)];
    return product;
  };
  EXPECT_LT(chi_squared(options, probability), kChiSquaredLimit);
}

TEST(Generate, BlockModelDrawsFollowTheWeightsAndCategories) {
  GeneratorOptions options;
  options.family = GraphFamily::block_model;
  const auto weight = [](unsigned vertex) { return std::pow(vertex + 1.0, -2.0 / 3); };
  std::array<double, 3> volume{};
  for (unsigned vertex = 0; vertex < 8; ++vertex) volume[category_of(options, vertex)] += weight(vertex);
  const double total = volume[0] + volume[1] + volume[2];
  const auto probability = [&](unsigned source, unsigned target) {
    const double inside = source % 3 == target % 3 ? 0.8 / volume[source % 3] : 0;
    return weight(source) / total * weight(target) * (0.2 / total + inside);
  };
  EXPECT_LT(chi_squared(options, probability), kChiSquaredLimit);
}

TEST(Generate, EveryFamilyAndKindHasExactCountsOnAnyRanks) {
  for (const auto family :
       {GraphFamily::rmat, GraphFamily::chung_lu, GraphFamily::erdos_renyi, GraphFamily::block_model}) {
    for (const auto kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
      GeneratorOptions options;
      options.family = family;
      options.kind = kind;
      options.scale = 8;
      options.degree = 4;
      options.weighted = true;
      const GraphCounts counts = build_graph(world(), generate_graph(world(), options).edges, kind).counts;
      EXPECT_EQ(counts.vertices, 256U);
      EXPECT_EQ(counts.edges, 512U);
      EXPECT_EQ(counts.loops + counts.repeats + counts.weightless, 0U);
      options.plants = {{9, 0.85}, {4, 1, 5}};
      EXPECT_EQ(all_rows(generate_graph(world(), options).edges),
                all_rows(generate_graph(alone(), options).edges, alone()));
    }
  }
}

TEST(Generate, ReachesTheCompleteGraphAndRefusesWhatItCannotReach) {
  GeneratorOptions options;
  options.family = GraphFamily::erdos_renyi;
  options.scale = 3;
  options.degree = 7;
  EXPECT_EQ(all_rows(generate_graph(world(), options).edges).size(), 28U);
  options.degree = 7.5;
  EXPECT_THROW(generate_graph(world(), options), SharedError);
  options = {};
  options.abc = {0.5, 0, 0};
  EXPECT_THROW(generate_graph(world(), options), SharedError);
}

TEST(Generate, SnapshotsPersistAndPlantsFollowTheirProfile) {
  GeneratorOptions options;
  options.family = GraphFamily::erdos_renyi;
  options.snapshots = 2;
  options.persistence = 0.8;
  std::set<std::pair<double, double>> distinct;
  const std::vector<FullRow> rows = all_rows(generate_graph(world(), options).edges);
  for (const FullRow& row : rows) distinct.emplace(row[1], row[2]);
  EXPECT_EQ(rows.size(), 2U * 5120);
  EXPECT_NEAR(static_cast<double>(distinct.size()), 1.2 * 5120, 120);

  options.degree = 0;
  options.plants = {{16, 0.5}};
  options.profile = {0.25, 1};
  const GeneratedGraph graph = generate_graph(world(), options);
  EXPECT_EQ(rows_inside(graph.edges, graph.planted[0], 0), 15U);
  EXPECT_EQ(rows_inside(graph.edges, graph.planted[0], 1), 60U);
}

TEST(Plant, JoinsTheHighestDegreesWithoutRepeats) {
  EdgeList edges = deal(biclique(6, 54) + Rows{{0, 1}});
  const std::vector<PlantedSet> sets = plant_sets(world(), edges, {{6, 1, 0, 0.1}, {3, 1, 4}}, 5);
  EXPECT_EQ(sets[0].members, (std::vector<VertexId>{0, 1, 2, 3, 4, 5}));
  EXPECT_EQ(rows_inside(edges, sets[0]), 15U);
  EXPECT_EQ(rows_inside(edges, sets[1]), 12U);
  EXPECT_THROW(plant_sets(world(), edges, {{61, 1}}, 5), SharedError);
}

}  // namespace
}  // namespace residua::test
