#include "nodes/assessment.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "core/normal_draw.hpp"
#include "nodes/default/directions.hpp"
#include "nodes/default/surprise.hpp"
#include "nodes/default/surroundings.hpp"
#include "nodes/default/tail.hpp"
#include "nodes/tables.hpp"
#include "support/small_graphs.hpp"

namespace residua::nodes {
namespace {

constexpr VertexId kVertices = 600;

double uniform(VertexId id, std::uint64_t column) { return RandomKey(column, "test").stream(id).uniform(); }

/// About standard normal.
double noise(VertexId id, std::uint64_t column) {
  return 2 * (uniform(id, 3 * column) + uniform(id, 3 * column + 1) + uniform(id, 3 * column + 2)) - 3;
}

/// Random edges between vertices that are equal modulo `groups`.
test::Rows communities(VertexId groups) {
  test::Rows rows = test::random_rows(kVertices, 4 * kVertices, 5);
  for (test::Row& row : rows) row.target += row.source % groups - row.target % groups;
  for (VertexId id = groups; id < kVertices; ++id) rows.push_back({id - groups, id});
  return rows;
}

/// All ranks' verdicts, most anomalous first.
std::vector<Verdict> ranking(const Graph& graph, const VertexAttributes& table,
                             const std::vector<AnomalousSet>& sets = {}) {
  Aggregator neighbours(graph);
  const Features features = make_features(graph, table);
  std::vector<Verdict> all = graph.comm.gather_all(assess({graph, neighbours, features, sets}));
  std::sort(all.begin(), all.end());
  for (const Verdict& verdict : all) EXPECT_TRUE(std::isfinite(verdict.score) && verdict.score >= 0);
  return all;
}

test::TableOf noisy_table(const Graph& graph, std::uint64_t columns) {
  test::TableOf table(graph);
  for (std::uint64_t column = 0; column < columns; ++column)
    table.numbers("n" + std::to_string(column), [&](VertexId id) { return noise(id, column); });
  return table;
}

TEST(Surprise, ExtendsAnExponentialTailPastManyAnomalies) {
  const Graph graph = test::graph_of(test::cycle(4000));
  Buffer<double> values;
  for (const VertexId id : graph.owned_ids())
    values.push_back(id < 40 ? 60 : -3 * std::log((static_cast<double>(id) - 39.5) / 3960));
  const Buffer<double> surprises = surprise_of(graph, values, {0.01});
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
    EXPECT_NEAR(surprises[vertex], values[vertex] / 3, 0.01 + 0.06 * values[vertex] / 3);
}

TEST(Surprise, HoldsItsLevelInAHeavyTailButSeesAGap) {
  const Graph graph = test::graph_of(test::cycle(8000));
  const auto count_beyond = [&](double level, VertexId anomalies) {
    Buffer<double> values;
    for (const VertexId id : graph.owned_ids())
      values.push_back(std::pow(8000 / (static_cast<double>(id) + 0.5), 0.3) + (id < anomalies ? 100 : 0));
    const Buffer<double> surprises = surprise_of(graph, values, {0.01, TailFit::far});
    return graph.comm.sum(std::count_if(surprises.begin(), surprises.end(),
                                        [&](double surprise) { return surprise >= -std::log(level); }));
  };
  EXPECT_LE(count_beyond(0.01, 0), 80);
  EXPECT_LE(count_beyond(0.001, 0), 10);
  EXPECT_EQ(count_beyond(0.001, 240), 240);
}

TEST(Tail, GivesALognormalItsNormalScores) {
  std::vector<double> sample;
  RandomStream random(1);
  for (int draw = 0; draw < 20000; ++draw) sample.push_back(7 - std::exp(1.5 * normal_draw(random)));
  std::sort(sample.begin(), sample.end());
  const Tail tail(sample, Tail::Side::low);
  for (const double score : {1.0, 3.0, 10.0})
    EXPECT_NEAR(tail.score_of(7 - std::exp(1.5 * score)), score, 0.05 * score);
}

TEST(Surroundings, MatchWalksThatDoNotLeadBack) {
  const test::Rows rows = {{0, 1, 1}, {1, 2, 3}, {0, 3, 2}};
  const links::Network network(build_graph(test::world(), test::deal(rows, true)));
  Aggregator neighbours(network.graph());
  Precise own(network.owned(), 1);
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex)
    own.values[vertex] = std::array{1e6, 3.0, 5.0, 9.0}.at(network.id(vertex));
  Surroundings surroundings(network, neighbours);
  const Surroundings::Means& means = surroundings.around(own);
  if (const LocalId vertex = network.find_owned(0); vertex != links::kAbsent) {
    EXPECT_NEAR(means.near.values[vertex], (3 + 2 * 9) / 3.0, 1e-9);
    // The one such walk has the chance 1/3 * 3/4, and half an edge of the two is added to that.
    EXPECT_NEAR(means.far.values[vertex], 5 * 0.25 / (0.25 + 0.25), 1e-8);
  }
}

TEST(Directions, FindAFactorInAWideTable) {
  const Graph graph = test::graph_of(test::cycle(kVertices));
  test::TableOf table = noisy_table(graph, 80);
  for (int copy = 0; copy < 16; ++copy) table.numbers("c", [](VertexId id) { return noise(id, 99); });
  const Features features = make_features(graph, table);
  const NormalScores scores = normal_scores(graph, features);
  const Directions directions(graph.comm, scores, 1);
  EXPECT_NEAR(directions.axes().values[0] * std::pow(directions.noise(0), 2), 16, 0.5);
  for (std::size_t column = 80; column < 96; ++column)
    EXPECT_NEAR(std::abs(directions.axes().vectors.row(column)[0]), 0.25, 0.005);
}

TEST(Assessment, NamesAnExtremeValue) {
  const Graph graph = test::graph_of(communities(2));
  const auto amount = [](VertexId id) { return id == 7 ? 1e300 : std::exp(noise(id, 50)); };
  const Verdict first = ranking(graph, noisy_table(graph, 20).numbers("amount", amount))[0];
  EXPECT_EQ(first.vertex, 7U);
  EXPECT_EQ(first.kind, Kind::feature);
  EXPECT_LT(first.p_value, 1e-3);
  EXPECT_EQ(first.differences[0].feature, 20U);
  EXPECT_EQ(first.differences[0].value, 1e300);
  EXPECT_LT(first.differences[0].expected, 10);
}

TEST(Assessment, NamesOrdinaryValuesThatDoNotGoTogether) {
  const Graph graph = test::graph_of(communities(2));
  const auto height = [](VertexId id) { return id == 7 ? 1.2 : noise(id, 50); };
  const auto weight = [](VertexId id) { return id == 7 ? -1.2 : noise(id, 50) + 0.1 * noise(id, 51); };
  const Verdict first =
      ranking(graph, noisy_table(graph, 2).numbers("height", height).numbers("weight", weight))[0];
  EXPECT_EQ(first.vertex, 7U);
  EXPECT_EQ(first.kind, Kind::feature);
  EXPECT_GE(first.differences[0].feature, 2U);
  EXPECT_NEAR(first.differences[0].expected, -first.differences[0].value, 0.3);
}

TEST(Assessment, HoldsNoMissingValueAgainstAVertex) {
  const Graph graph = test::graph_of(communities(2));
  test::TableOf table(graph);
  for (std::uint64_t column = 0; column < 6; ++column) {
    table.numbers("twin", [&](VertexId id) {
      return id < 20 && column > 0 ? NAN : (id < 20 ? 1.5 : noise(id, 9)) + 0.1 * noise(id, column);
    });
  }
  for (const Verdict& verdict : ranking(graph, table))
    EXPECT_TRUE(verdict.vertex >= 20 || verdict.kind_scores[0] < 1) << verdict.kind_scores[0];
}

TEST(Assessment, FindsAValueFromTheOtherCommunityAmongIdleColumns) {
  const Graph graph = test::graph_of(communities(2));
  const auto side = [](VertexId id) { return id % 2 == 1 && id != 7 ? 1.0 : 0.0; };
  const Verdict first = ranking(graph, noisy_table(graph, 20).numbers("side", side))[0];
  EXPECT_EQ(first.vertex, 7U);
  EXPECT_EQ(first.kind, Kind::mismatch);
  EXPECT_EQ(first.differences[0].feature, 20U);
  EXPECT_NEAR(first.differences[0].expected, 1, 0.2);
}

TEST(Assessment, LearnsThatEdgesJoinUnlikeVertices) {
  test::Rows rows = communities(2);
  for (test::Row& row : rows) row.target ^= 1;
  const Graph graph = test::graph_of(rows);
  const auto side = [](VertexId id) {
    return (id % 2 == 1 && id != 7 ? 6 : 0) + (id == 7 ? 0 : noise(id, 9));
  };
  const Verdict first = ranking(graph, test::TableOf(graph).numbers("side", side))[0];
  EXPECT_EQ(first.vertex, 7U);
  EXPECT_NEAR(first.differences[0].expected, 6, 1);
}

TEST(Assessment, FindsAWrongLabelAmongMany) {
  const Graph graph = test::graph_of(communities(40));
  const auto team = [](VertexId id) { return id % 11 == 0 ? "" : std::to_string(id == 37 ? 38 : id % 40); };
  const VertexAttributes table = test::TableOf(graph).texts("team", team);
  const std::vector<std::string> labels = make_features(graph, table).columns[0].labels;
  const Verdict first = ranking(graph, table)[0];
  EXPECT_EQ(first.vertex, 37U);
  EXPECT_EQ(first.kind, Kind::mismatch);
  EXPECT_EQ(labels.at(static_cast<std::size_t>(first.differences[0].value)), "38");
  EXPECT_EQ(labels.at(static_cast<std::size_t>(first.differences[0].expected)), "37");
}

TEST(Assessment, TakesNoOffenceAtTheCommonestOfManyRandomLabels) {
  const Graph graph = test::graph_of(test::cycle(6000));
  const auto code = [](VertexId id) { return std::to_string(static_cast<int>(1500 * uniform(id, 1))); };
  EXPECT_GT(ranking(graph, test::TableOf(graph).texts("code", code))[0].p_value, 1e-4);
}

TEST(Assessment, CountsEdgesInNoTriangle) {
  const test::Rows rows = test::random_rows(80, 400, 3);
  std::vector<std::vector<bool>> joined(80, std::vector<bool>(80));
  for (const test::Row& row : rows)
    joined[row.source][row.target] = joined[row.target][row.source] = row.source != row.target;
  for (const Verdict& verdict : ranking(test::graph_of(rows), {})) {
    std::uint32_t strays = 0;
    for (VertexId other = 0; other < 80; ++other) {
      bool closed = false;
      for (VertexId third = 0; third < 80; ++third)
        closed |= joined[verdict.vertex][third] && joined[other][third];
      strays += joined[verdict.vertex][other] && !closed ? 1 : 0;
    }
    EXPECT_EQ(verdict.stray_edges, strays);
  }
}

TEST(Assessment, MarksDownASetThatKeepsToItselfOnlyWhereThatIsUsual) {
  const AnomalousSet strangers{{0, 10, 20, 30, 40, 50, 60, 70}, 0, 100};
  const AnomalousSet family{{1000, 1001, 1002, 1003, 1004, 1005, 1006, 1007}, 0, 100};
  const auto last_flagged = [&](const test::Rows& rows) {
    const std::vector<Verdict> all =
        ranking(test::graph_of(rows + test::clique(8, 1000)), {}, {family, strangers});
    const auto last =
        std::find_if(all.rbegin(), all.rend(), [](const Verdict& each) { return each.p_value < 0.01; });
    return std::pair(all.rend() - last, last->set);
  };
  EXPECT_EQ(last_flagged(test::disjoint_cliques(50, 5)), std::pair(8L, 2U));
  EXPECT_EQ(last_flagged(test::cycle(250)).first, 16);
}

TEST(Assessment, FlagsAFewSetsButNotHundreds) {
  const Graph graph = test::graph_of(test::cycle(8000));
  std::vector<AnomalousSet> sets;
  const auto flagged = [&](std::size_t count, VertexId size) {
    sets.clear();
    for (VertexId set = 0; set < count; ++set) {
      std::vector<VertexId> members;
      for (VertexId member = 0; member < size; ++member) members.push_back(10 * (set * size + member));
      sets.push_back({members, 0, static_cast<double>(size) * (10 + uniform(set, 1))});
    }
    const std::vector<Verdict> all = ranking(graph, {}, sets);
    return std::count_if(all.begin(), all.end(), [](const Verdict& each) { return each.p_value <= 0.01; });
  };
  EXPECT_EQ(flagged(4, 100), 400);
  EXPECT_LE(flagged(100, 4), 80);
}

TEST(Assessment, FlagsFewWhereNothingIsWrong) {
  const Graph graph = test::graph_of(communities(2));
  const auto rare = [](VertexId id) { return uniform(id, 77) < 0.05; };
  for (const std::uint64_t columns : {0U, 1U, 8U}) {
    const std::vector<Verdict> all = ranking(graph, noisy_table(graph, columns).numbers("rare", rare));
    EXPECT_GT(all[kVertices / 100].p_value, 0.01) << columns;
  }
}

TEST(Assessment, TakesTheTopOfASkewedColumnForOrdinary) {
  const Graph graph = test::graph_of(test::cycle(4000));
  test::TableOf table(graph);
  for (std::uint64_t column = 0; column < 8; ++column)
    table.numbers("amount", [&](VertexId id) { return std::exp(2.5 * noise(id, column)); });
  EXPECT_LT(ranking(graph, table)[8].score, 3);
}

TEST(Assessment, IsTheSameOnOneRankForAwkwardTables) {
  const auto rank_on = [](const Communicator& comm, const test::Rows& rows, std::uint64_t columns) {
    const Graph graph = test::graph_of(rows, comm);
    return ranking(
        graph, noisy_table(graph, columns)
                   .numbers("gaps", [](VertexId id) { return id % 3 == 2 ? NAN : std::floor(noise(id, 90)); })
                   .numbers("vast", [](VertexId id) { return (static_cast<double>(id % 3) - 1) * 1.7e308; })
                   .numbers("tiny", [](VertexId id) { return static_cast<double>(id % 5) * 5e-324; })
                   .texts("even", [](VertexId id) { return std::to_string(id % 10); }));
  };
  for (const test::Rows& rows : {test::path(2), test::star(40), test::cycle(100), communities(3)}) {
    for (const std::uint64_t columns : {0U, 70U}) {
      const std::vector<Verdict> alone = rank_on(Communicator(MPI_COMM_SELF), rows, columns);
      const std::vector<Verdict> shared = rank_on(test::world(), rows, columns);
      for (std::size_t place = 0; place < alone.size(); ++place) {
        ASSERT_EQ(shared[place].vertex, alone[place].vertex) << rows.size() << " rows, " << columns;
        EXPECT_NEAR(shared[place].score, alone[place].score, 2e-6);
        EXPECT_EQ(shared[place].kind, alone[place].kind);
      }
    }
  }
}

}  // namespace
}  // namespace residua::nodes
