#include "graph/snapshots.hpp"

#include <gtest/gtest.h>

#include <set>
#include <tuple>

#include "core/error.hpp"
#include "core/exchange.hpp"
#include "graph/edges.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

constexpr double kDay = 86400;
constexpr double kNewYear2024 = 1704067200;

/// The step for times that are dealt round the ranks.
std::string step_for(const std::vector<double>& times, bool dates = false) {
  const Share share = even_share(times.size(), world());
  const Span<const double> mine = Span(times.data(), times.size()).subspan(share.first, share.size());
  const TimeScan scan = [&](const auto& visit) {
    for (const double& time : mine) visit({&time, 1});
  };
  return default_step(world(), scan, time_range(world(), scan), dates).spell();
}

TEST(TimeSpan, ReadsAndSpellsEachUnit) {
  for (const char* text : {"90s", "5min", "6h", "1d", "2w", "3mo", "1y", "0.25", "1000", "0.5s"}) {
    EXPECT_EQ(TimeSpan::parse(text).spell(), text);
  }
  EXPECT_EQ(TimeSpan::parse("1.5d").length, 1.5 * kDay);
  EXPECT_EQ(TimeSpan::parse("604800"), TimeSpan::parse("1w"));
  for (const char* text : {"", "0", "-1d", "w", "1m", "1.5mo", "nan", "inf", "1e999", "1e300y"}) {
    EXPECT_THROW(TimeSpan::parse(text), InputError) << text;
  }
}

TEST(TimeGrid, DecimalStepsStartWhereTheyAreWritten) {
  const TimeGrid grid{0, {0.1}};
  for (std::uint32_t step = 0; step < 1000; ++step) {
    EXPECT_EQ(grid.snapshot_of(step / 10.0), step);
    EXPECT_EQ(grid.start_of(step), step / 10.0);
  }
  EXPECT_EQ(grid.snapshot_of(0.2999999), 2);
}

TEST(TimeGrid, MonthsFollowTheCalendar) {
  const TimeSpan month = TimeSpan::parse("1mo");
  const TimeGrid grid{default_origin(kNewYear2024 + 20.5 * kDay, month, true), month};
  EXPECT_EQ(grid.start_of(0), kNewYear2024);
  EXPECT_EQ(grid.start_of(2), kNewYear2024 + (31 + 29) * kDay);
  EXPECT_EQ(default_origin(kNewYear2024 + 200 * kDay, TimeSpan::parse("1y"), true), kNewYear2024);
  for (const TimeGrid& each : {grid, TimeGrid{kNewYear2024 + 30 * kDay, month, -14}}) {
    for (std::uint32_t step = 1; step < 40; ++step) {
      EXPECT_EQ(each.snapshot_of(each.start_of(step)), step);
      EXPECT_EQ(each.snapshot_of(each.start_of(step) - 1), step - 1);
    }
  }
}

TEST(TimeGrid, DatesStartAtMidnightAndNumbersAtTheFirstRow) {
  EXPECT_EQ(default_origin(kNewYear2024 + 4000, TimeSpan::parse("1w"), true), kNewYear2024);
  EXPECT_EQ(default_origin(kNewYear2024 + 4000, TimeSpan::parse("6h"), true), kNewYear2024 + 3600);
  EXPECT_EQ(default_origin(kNewYear2024 + 4000, TimeSpan::parse("1w"), false), kNewYear2024 + 4000);
}

TEST(TimeGrid, TheDefaultStepFollowsTicksOrIsRound) {
  EXPECT_EQ(step_for({1984, 1990, 2025}), "1");
  EXPECT_EQ(step_for({30, 10, 70, 10}), "20");
  EXPECT_EQ(step_for({5, 5}), "1");
  EXPECT_EQ(step_for({0.5, 3.25, 150}), "2");
  EXPECT_EQ(step_for({kNewYear2024, kNewYear2024 + 7 * kDay, kNewYear2024 + 21 * kDay}, true), "1w");
  EXPECT_EQ(step_for({kNewYear2024, kNewYear2024 + 31 * kDay, kNewYear2024 + 60 * kDay}, true), "1mo");
  EXPECT_EQ(step_for({kNewYear2024, kNewYear2024 + 1, kNewYear2024 + 200 * kDay}), "1w");
}

RowSpool timed_rows(const Rows& rows, const Communicator& comm) {
  EdgeList edges = deal(rows, true, comm);
  edges.timed = true;
  for (const double weight : edges.weight) edges.time.push_back(weight < 2 ? weight : weight + 1);
  RowSpool spool;
  spool.take(edges);
  return spool;
}

TEST(Snapshots, HoldTheirOwnRowsAndDigestThemAlikeOnAnyRanks) {
  const Rows rows = random_rows(30, 200, 1);
  const TimeGrid grid{0, {1}};
  RowSpool spread = timed_rows(rows, world());
  RowSpool whole = timed_rows(Rows(rows.rbegin(), rows.rend()), alone());
  for (std::uint32_t index = 0; index < 6; ++index) {
    SnapshotRows taken = take_snapshot(world(), spread, grid, index, 0.5);
    EXPECT_EQ(taken.skipped.rows > 0, index == 0);
    EXPECT_TRUE(index != 2 || taken.digest.rows == 0);
    EXPECT_EQ(world().sum<std::uint64_t>(taken.rows.size()), taken.digest.rows);
    EXPECT_EQ(taken.digest += taken.skipped, take_snapshot(alone(), whole, grid, index, -1).digest);
    for (const double weight : taken.rows.weight) {
      EXPECT_EQ(static_cast<std::uint32_t>(weight < 2 ? weight : weight + 1), index);
    }
  }
  EXPECT_EQ(spread.size(), 0U);
}

using TimedRows = std::multiset<std::tuple<double, VertexId, VertexId, double>>;

void insert_rows(const EdgeList& edges, TimedRows& rows) {
  for (std::size_t row = 0; row < edges.size(); ++row)
    rows.emplace(edges.time[row], edges.source[row], edges.target[row], edges.weight[row]);
}

EdgeList random_timed_rows(RandomStream& random) {
  EdgeList edges;
  edges.weighted = edges.timed = true;
  for (std::uint64_t rows = random.below(100); rows > 0; --rows) {
    edges.source.push_back(random.below(50));
    edges.target.push_back(random.below(50));
    edges.weight.push_back(random.uniform());
    edges.time.push_back(static_cast<double>(random.below(40)) / 4 - 5);
  }
  return edges;
}

TEST(RowSpool, GivesAmendedRowsBackInOrderOfTimeFromMemoryOrFile) {
  const std::size_t usual = round_bytes();
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    set_round_bytes(8 << seed % 12);
    RandomStream random(seed);
    RowSpool spool;
    TimedRows expected;
    for (VertexId part = 0; part < 3; ++part) {
      EdgeList edges = random_timed_rows(random);
      const auto shift = [&](EdgeList& rows) {
        for (VertexId& id : rows.source) id += 100 * part;
      };
      EdgeList shifted = edges;
      shift(shifted);
      insert_rows(shifted, expected);
      const std::uint64_t mark = spool.size();
      spool.take(edges);
      spool.amend(mark, shift);
    }
    for (int end = -5; end <= 5; ++end) {
      EdgeList due;
      spool.take_back([&](double time) { return time < end; }, due);
      TimedRows taken;
      insert_rows(due, taken);
      const auto last = expected.lower_bound({end, 0, 0, 0});
      EXPECT_EQ(taken, TimedRows(expected.begin(), last)) << "seed " << seed;
      expected.erase(expected.begin(), last);
      EXPECT_EQ(spool.size(), expected.size());
    }
  }
  set_round_bytes(usual);
}

TEST(Snapshots, AGraphIsRebuiltFromItsRows) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    const Graph graph = build_graph(world(), deal(random_rows(12, 200, 2), true), kind);
    const Graph again = build_graph(world(), rows_of(graph), kind);
    EXPECT_EQ(again.ids, graph.ids);
    EXPECT_EQ(again.adjacency->columns, graph.adjacency->columns);
    EXPECT_EQ(again.adjacency->weights, graph.adjacency->weights);
  }
}

}  // namespace
}  // namespace residua::test
