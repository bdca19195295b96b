// The false alarms and the power of the statistics that are calibrated by simulation, at level 0.05.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <iterator>

#include "graph/generate/generate.hpp"
#include "model/attribute_table.hpp"
#include "model/logistic_graphs.hpp"
#include "subgraphs/statistics/calibration.hpp"
#include "support/world.hpp"

namespace residua::test {
namespace {

constexpr double kLevel = 0.05;
constexpr std::size_t kSamples = 19;

/// A family of graphs, and the model that they are judged by.
struct Family {
  std::function<GeneratedGraph(std::uint64_t seed)> draw;
  GraphKind kind = GraphKind::undirected;
  ModelOptions model;
  VertexAttributes attributes;
  std::size_t eigenvectors = 0;
};

Family generated(GeneratorOptions options, const ModelOptions& model = {}) {
  const auto category = [&](VertexId id) { return category_of(options, id); };
  return {[options](std::uint64_t seed) mutable {
            options.seed = seed;
            return generate_graph(world(), options);
          },
          options.kind, model,
          AttributeTable(world(), VertexId{1} << options.scale).numbers("category", category).table};
}

GeneratorOptions shaped(GraphFamily family, unsigned scale, GraphKind kind = GraphKind::undirected,
                        bool weighted = false) {
  GeneratorOptions options;
  options.family = family;
  options.scale = scale;
  options.kind = kind;
  options.weighted = weighted;
  return options;
}

bool names_the_plant(const Detection& detection, const GeneratedGraph& drawn) {
  if (detection.sets.empty() || drawn.planted.empty()) return false;
  const std::vector<VertexId>& named = detection.sets[0].vertices;
  const std::vector<VertexId> planted = drawn.planted[0].vertices();
  std::vector<VertexId> both;
  std::set_intersection(named.begin(), named.end(), planted.begin(), planted.end(), std::back_inserter(both));
  return 3 * both.size() >= named.size() + planted.size();
}

struct Tally {
  std::uint64_t judged = 0;
  std::uint64_t alarms = 0;
  std::uint64_t named = 0;  ///< Alarms whose set has a Jaccard index of 0.5 or more with the planted one.
};

/// Calibrates afresh for every `reuse` graphs, and passes over those that the calibration is refused for.
Tally run(const Family& family, const std::string& statistic, std::uint64_t graphs, std::uint64_t reuse = 1) {
  const Refit refit = [&](const Graph& graph) {
    return fit_model(graph, family.attributes, family.model).expectation;
  };
  StatisticOptions options;
  options.name = statistic;
  options.eigenvectors = family.eigenvectors;
  Calibration calibration;
  Tally tally;
  for (std::uint64_t trial = 0; trial < graphs; ++trial) {
    options.seed = reuse > 1 ? 1001 + trial : RandomKey(trial, statistic).stream(0)();
    GeneratedGraph drawn = family.draw(options.seed);
    const Graph graph = build_graph(world(), std::move(drawn.edges), family.kind);
    const FittedModel model = fit_model(graph, family.attributes, family.model);
    if (trial % reuse == 0) calibration = calibrate(graph, model, refit, options, kSamples);
    if (!why_unsuitable(calibration, graph, model, options).empty()) continue;
    const Detection detection =
        judge_measurement(graph, model.expectation, measure_statistic(graph, model.expectation, options),
                          recentre(calibration, graph, model, refit, options), options, kLevel)
            .detection;
    ++tally.judged;
    tally.alarms += detection.detected ? 1 : 0;
    tally.named += detection.detected && names_the_plant(detection, drawn) ? 1 : 0;
  }
  if (world().is_root())
    fmt::print("{:<12} {} alarms in {}; {} name the plant\n", statistic, tally.alarms, tally.judged,
               tally.named);
  static_cast<void>(std::fflush(stdout));
  return tally;
}

/// Takes few eigenvectors, for speed. A test at exactly its level passes 18 in 200 once in 170 times.
void expect_level(Family family) {
  family.eigenvectors = 4;
  std::uint64_t alarms = 0;
  for (const std::string& statistic : statistic_names()) alarms += run(family, statistic, 50).alarms;
  EXPECT_LE(alarms, 18U);
}

TEST(FalseAlarms, Uniform) {
  expect_level(generated(shaped(GraphFamily::erdos_renyi, 8), {"uniform", "", {}}));
}
TEST(FalseAlarms, Degree) { expect_level(generated(shaped(GraphFamily::chung_lu, 8))); }
TEST(FalseAlarms, Weighted) {
  expect_level(generated(shaped(GraphFamily::chung_lu, 8, GraphKind::undirected, true)));
}
TEST(FalseAlarms, Directed) {
  expect_level(generated(shaped(GraphFamily::chung_lu, 8, GraphKind::directed)));
}
TEST(FalseAlarms, Bipartite) {
  expect_level(generated(shaped(GraphFamily::chung_lu, 8, GraphKind::bipartite)));
}
TEST(FalseAlarms, Block) {
  expect_level(generated(shaped(GraphFamily::block_model, 8), {"block", "category", {}}));
}

TEST(FalseAlarms, Glm) {
  const LogisticModel truth{256};
  expect_level({[&](std::uint64_t seed) {
                  return GeneratedGraph{truth.draw(world(), seed), {}};
                },
                truth.kind, LogisticModel::options(), truth.attributes(world())});
}

TEST(FalseAlarms, Reused) {
  Family family = generated(shaped(GraphFamily::chung_lu, 10));
  family.eigenvectors = 4;
  for (const std::string& statistic : statistic_names())
    EXPECT_LE(run(family, statistic, 200, 10).alarms, 18U);
}

// R-MAT does not follow the degree model, so it has alarms with nothing planted too.
TEST(Power, TwelveVerticesInRmat) {
  const GeneratorOptions plain = shaped(GraphFamily::rmat, 10);
  GeneratorOptions planted = plain;
  planted.plants = {{12, 0.85}};
  for (const std::string& statistic : statistic_names()) {
    const Tally without = run(generated(plain), statistic, 50);
    EXPECT_GE(run(generated(planted), statistic, 50).alarms, without.alarms);
  }
}

}  // namespace
}  // namespace residua::test
