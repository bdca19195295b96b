#include <gmock/gmock.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "linalg/sparse_matrix.hpp"
#include "model/residual.hpp"
#include "subgraphs/statistics/calibration.hpp"
#include "support/dense_reference.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using ::testing::HasSubstr;

Rows background(std::uint64_t seed = 1) { return random_rows(300, 900, seed); }

StatisticOptions asking(const std::string& name, double tolerance = 0) {
  StatisticOptions options;
  options.name = name;
  options.eigenvectors = 4;
  options.tolerance = tolerance;
  return options;
}

Measurement measure(const Graph& graph, const StatisticOptions& options) {
  return measure_statistic(graph, fit_degree_model(graph), options);
}

std::vector<VertexId> first_vertices(VertexId count, VertexId first = 0) {
  std::vector<VertexId> ids(count);
  std::generate(ids.begin(), ids.end(), [&] { return first++; });
  return ids;
}

Panel<double> eigenvectors(const Graph& graph, std::size_t count) {
  const Expectation model = fit_degree_model(graph);
  EigenOptions options;
  options.count = count;
  options.tolerance = 1e-10;
  return std::get<Panel<double>>(largest_eigenpairs(SparseMatrix(distribute(graph, grid_for(1))),
                                                    residual_terms(graph, model, Scaling::none), options)
                                     .vectors);
}

TEST(Statistic, TheNormIsTheDenseResidualsLargestEigenvalue) {
  const Graph graph = graph_of(random_rows(100, 300, 1));
  EXPECT_NEAR(measure(graph, asking("norm", 1e-9)).scores.at(0),
              DenseMatrix(graph).subtract_degree_model().eigenvalues()[0], 1e-8);
}

TEST(Statistic, ChiSquaredIsThatOfTheRotatedQuadrants) {
  const Rows rows = background() + cycle(300) + clique(9);
  const Panel<double> vectors = eigenvectors(graph_of(rows, alone()), 2);
  double largest = 0;
  for (int rotation = 0; rotation < 32; ++rotation) {
    const double cosine = std::cos(rotation * M_PI / 64);
    const double sine = std::sin(rotation * M_PI / 64);
    std::array<std::array<double, 2>, 2> counts{};
    for (std::size_t row = 0; row < vectors.rows; ++row) {
      const double* point = vectors.row(row);
      counts.at(cosine * point[0] + sine * point[1] > 0).at(cosine * point[1] - sine * point[0] > 0) += 1;
    }
    double statistic = 0;
    for (const std::size_t i : {0U, 1U}) {
      for (const std::size_t j : {0U, 1U}) {
        const double expected = (counts[i][0] + counts[i][1]) * (counts[0][j] + counts[1][j]) / 300;
        statistic += std::pow(counts[i][j] - expected, 2) / expected;
      }
    }
    largest = std::max(largest, statistic);
  }
  EXPECT_NEAR(measure(graph_of(rows), asking("chi-squared", 1e-10)).scores.at(0), largest, 1e-9);
}

TEST(Statistic, L1ScoresFollowTheEigenvectorsNorms) {
  const Panel<double> vectors = eigenvectors(graph_of(background(), alone()), 4);
  const Scores scores = measure(graph_of(background()), asking("l1", 1e-10)).scores;
  for (std::size_t index = 0; index < 4; ++index) {
    double norm = 0;
    for (std::size_t row = 0; row < vectors.rows; ++row) norm += std::abs(vectors.row(row)[index]);
    EXPECT_NEAR(scores.at(index), 1 - norm / std::sqrt(vectors.rows), 1e-6);
  }
}

TEST(Statistic, SparsePcaScoresTheResidualOfItsSet) {
  const Graph graph = graph_of(background() + clique(9, 1000));
  const double expected = 9.0 * 8 * 8 / static_cast<double>(2 * graph.counts.edges);
  EXPECT_NEAR(measure(graph, asking("sparse-pca")).scores.at(0), (8 - expected) / 3, 1e-3);
}

TEST(Statistic, EachNamesAClique) {
  const Graph graph = graph_of(background() + clique(14));
  for (const std::string& name : statistic_names()) {
    const Measurement found = measure(graph, asking(name));
    EXPECT_EQ(found.sets[read_scores(found.scores).candidate], first_vertices(14)) << name;
  }
}

TEST(Statistic, EachNamesTheSourcesAndTargetsOfABlock) {
  const Graph graph = build_graph(world(), deal(background() + biclique(8, 12)), GraphKind::directed);
  std::vector<VertexId> block = first_vertices(8);
  for (const VertexId target : first_vertices(12, 8)) block.push_back(target | kTargetBit);
  for (const std::string& name : statistic_names()) {
    const Measurement found = measure(graph, asking(name));
    EXPECT_EQ(found.sets[read_scores(found.scores).candidate], block) << name;
  }
}

TEST(Statistic, ABaselinePicksTheCandidateThatIsUnusualForItsPlace) {
  const Reading reading = read_scores({9, 5}, {{7, 1}, {9, 2}, {11, 3}});
  EXPECT_EQ(reading.candidate, 1U);
  EXPECT_DOUBLE_EQ(reading.value, 3);
  EXPECT_THROW(with_defaults(asking("other")), SharedError);
}

struct Calibrated {
  Calibrated(Graph from, const std::string& name, std::size_t samples)
      : graph(std::move(from)),
        model(fit_model(graph, {}, {})),
        options(asking(name)),
        calibration(calibrate(graph, model, fit_degree_model, options, samples)) {}

  [[nodiscard]] Detection judge(const Graph& other) const {
    return judge_measurement(other, fit_degree_model(other), measure(other, options), calibration, options,
                             0.2)
        .detection;
  }

  Graph graph;
  FittedModel model;
  StatisticOptions options;
  Calibration calibration;
};

TEST(Calibration, ACliqueOutscoresEveryDraw) {
  for (const std::string name : {"norm", "l1", "sparse-pca"}) {
    const Calibrated planted(graph_of(background() + clique(14)), name, 4);
    const Detection detection = planted.judge(planted.graph);
    EXPECT_TRUE(detection.detected) << name;
    EXPECT_DOUBLE_EQ(detection.p_value, 0.2) << name;
    EXPECT_EQ(detection.sets.at(0).edges, 91U) << name;
  }
}

TEST(Calibration, AGraphThatIsTheOnlyOneWithItsDegreesIsNoSurprise) {
  for (const std::string& name : statistic_names()) {
    for (const Rows& rows : {path(2), star(3)}) {
      const Calibrated rigid(graph_of(rows, alone()), name, 4);
      EXPECT_EQ(rigid.judge(rigid.graph).p_value, 1) << name;
    }
  }
}

TEST(Calibration, DoesNotDependOnTheRanksOrTheUnitOfWeight) {
  Rows cents = background();
  for (Row& row : cents) row.weight *= 100;
  const Calibrated spread(build_graph(world(), deal(background(), true)), "norm", 2);
  const Calibrated whole(build_graph(alone(), deal(cents, true, alone())), "norm", 2);
  for (std::size_t draw = 0; draw < 2; ++draw) {
    EXPECT_NEAR(spread.calibration.draws[draw][0], whole.calibration.draws[draw][0], 1e-4);
  }
  EXPECT_EQ(why_unsuitable(spread.calibration, whole.graph, whole.model, whole.options), "");
}

TEST(Calibration, MovesToAnotherGraphsOwnSamples) {
  Calibrated made(graph_of(background(), alone()), "norm", 2);
  made.calibration.draws = {{10}, {12}};
  const auto moved = [&](const Calibrated& to) {
    return recentre(made.calibration, to.graph, to.model, fit_degree_model, to.options).draws;
  };
  EXPECT_EQ(moved(made), made.calibration.draws);
  const Calibrated other(graph_of(background(2), alone()), "norm", 4);
  double mean = 0;
  for (const Scores& draw : other.calibration.draws) mean += draw[0] / 4;
  const std::vector<Scores> draws = moved(other);
  // The variance of 10 and 12 is 2, and the mean of four adds a quarter.
  EXPECT_NEAR(draws[0][0], mean - std::sqrt(2.5), 1e-9);
  EXPECT_NEAR(draws[1][0], mean + std::sqrt(2.5), 1e-9);
}

TEST(Calibration, ServesOnlyItsOwnSettingsAndLikeGraphs) {
  const Calibrated made(graph_of(background()), "norm", 1);
  const auto objection = [&](const Graph& graph, const std::string& model, const std::string& statistic) {
    return why_unsuitable(made.calibration, graph, fit_model(graph, {}, {model, "", {}}), asking(statistic));
  };
  EXPECT_EQ(objection(graph_of(background(2)), "degree", "norm"), "");
  EXPECT_THAT(objection(made.graph, "degree", "l1"), HasSubstr("--statistic l1"));
  EXPECT_THAT(objection(made.graph, "uniform", "norm"), HasSubstr("--model uniform"));
  EXPECT_THAT(objection(graph_of(random_rows(300, 1800, 1)), "degree", "norm"), HasSubstr("edges"));
  EXPECT_THAT(objection(graph_of(random_rows(300, 800, 1) + star(100)), "degree", "norm"),
              HasSubstr("degree"));
}

}  // namespace
}  // namespace residua::test
