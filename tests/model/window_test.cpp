#include "model/window.hpp"

#include <gmock/gmock.h>

#include <cmath>
#include <map>

#include "core/error.hpp"
#include "graph/edges.hpp"
#include "graph/snapshots.hpp"
#include "model/own_past.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using testing::DoubleNear;
using testing::Pointwise;
using Weights = std::map<std::pair<VertexId, VertexId>, double>;

/// Of this rank's entries.
Weights weights_of(const Graph& graph) {
  Weights weights;
  const Adjacency& rows = *graph.adjacency;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      weights[{graph.ids[vertex], graph.ids[rows.columns[entry]]}] = rows.weight(entry);
    }
  }
  return weights;
}

SlidingWindow window_over(const std::vector<Rows>& snapshots, const Taps& taps, bool weighted = false,
                          GraphKind kind = GraphKind::undirected) {
  SlidingWindow window(taps, 4);
  for (std::uint32_t index = 0; index < snapshots.size(); ++index) {
    window.advance_to(index);
    window.set_newest(build_graph(world(), deal(snapshots[index], weighted), kind));
  }
  return window;
}

Rows weighing(Rows rows, double weight) {
  for (Row& row : rows) row.weight = weight;
  return rows;
}

void expect_taps(const Taps& taps, Taps shape) {
  double squares = 0;
  for (const double tap : shape) squares += tap * tap;
  for (double& tap : shape) tap /= std::sqrt(squares);
  EXPECT_THAT(taps, Pointwise(DoubleNear(1e-12), shape));
}

TEST(Filter, ShapesAndGivenTapsHaveUnitLength) {
  expect_taps(filter_taps("flat", 0), {1});
  expect_taps(filter_taps("flat", 3), {1, 1, 1});
  expect_taps(filter_taps("ramp", 3), {1, 2, 3});
  expect_taps(filter_taps("matched", 0), {0.2, 0.4, 0.6, 0.8, 1, 0.75, 0.5, 0.25});
  expect_taps(filter_taps("exponential", 4), {1, 2, 4, 8});
  expect_taps(filter_taps("-1, -1,+2", 0), {-1, -1, 2});
}

TEST(Filter, RefusesWhatItCannotUse) {
  for (const char* text : {"", "flta", "1,,2", "1,2,", "0,0", "1,nan"}) {
    EXPECT_THROW(filter_taps(text, 0), InputError) << text;
  }
  EXPECT_THROW(filter_taps("1,2", 3), InputError);
  EXPECT_THROW(filter_taps("flat", kLongestWindow + 1), InputError);
}

TEST(Window, SumsItsSnapshotsAsVerticesComeAndGo) {
  const Taps taps = {0.5, -2, 1, 3};
  const std::vector<Rows> snapshots = {
      random_rows(50, 90, 1), random_rows(40, 30, 2), random_rows(9, 60, 3), {}, random_rows(25, 70, 4)};
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    Weights sum;
    Weights filtered;
    Rows all;
    for (std::size_t tap = 0; tap < taps.size(); ++tap) {
      for (const auto& [pair, weight] :
           weights_of(build_graph(world(), deal(snapshots[tap + 1], true), kind))) {
        sum[pair] += weight;
        filtered[pair] += taps[tap] * weight;
      }
      all = all + snapshots[tap + 1];
    }
    const FilteredWindow window = filter_window(window_over(snapshots, taps, true, kind));
    EXPECT_EQ(weights_of(window.sum), sum);
    EXPECT_EQ(weights_of(window.filtered), filtered);
    EXPECT_EQ(window.sum.counts.connected, build_graph(world(), deal(all), kind).counts.connected);
  }
}

TEST(Window, ItsRunningSumIsTheGraphOfItsRowsAtEveryStep) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed}) {
    SlidingWindow window({0.5, 0.5, 0.5}, 2);
    std::vector<Graph> snapshots;
    RandomStream random(7);
    for (std::uint32_t index = 0; index < 40; ++index) {
      window.advance_to(index);
      snapshots.push_back(build_graph(world(), {}, kind));
      // None leaves the snapshot empty, and a second replaces the first.
      for (std::uint64_t versions = random.below(3); versions > 0; --versions) {
        snapshots.back() = build_graph(world(), deal(random_rows(4 + random.below(40), 25, random())), kind);
        window.set_newest(snapshots.back());
      }
      if (window.spanned().empty()) continue;
      EdgeList rows;
      rows.weighted = true;
      for (std::uint32_t each = index - std::min(index, 2U); each <= index; ++each) {
        const EdgeList more = rows_of(snapshots[each]);
        rows.source.insert(rows.source.end(), more.source.begin(), more.source.end());
        rows.target.insert(rows.target.end(), more.target.begin(), more.target.end());
      }
      rows.weight.assign(rows.size(), 0.5);
      const Graph expected = build_graph(world(), rows, kind);
      const Graph filtered = filter_window(window).filtered;
      EXPECT_EQ(filtered.ids, expected.ids) << "step " << index;
      EXPECT_EQ(weights_of(filtered), weights_of(expected)) << "step " << index;
    }
  }
}

TEST(Window, HoldsOnlyItsSpanAndItsPast) {
  std::vector<Rows> snapshots(20, path(3));
  snapshots[16].clear();
  const SlidingWindow window = window_over(snapshots, {1, 1});
  std::vector<std::uint32_t> held;
  for (const Snapshot& snapshot : window.held()) held.push_back(snapshot.index);
  EXPECT_THAT(held, testing::ElementsAre(13, 14, 15, 17, 18, 19));
  EXPECT_EQ(window.past().size(), 4U);
}

Weights news_in(const SlidingWindow& window) {
  return weights_of(without_habits(filter_window(window).filtered, window));
}

TEST(OwnPast, AHabitIsAPairJoinedInMostOfThePast) {
  const Rows habit = clique(4);
  const Rows occasional = clique(4, 10);
  const Rows fresh = clique(4, 20);
  const SlidingWindow window =
      window_over({habit + occasional, habit, habit + occasional, path(2), habit + occasional + fresh}, {1});
  EXPECT_EQ(news_in(window), weights_of(graph_of(occasional + fresh)));
}

TEST(OwnPast, AHabitThatSurgesIsNews) {
  const Rows surge = weighing(clique(4, 10), 4);
  const SlidingWindow window =
      window_over({clique(4) + clique(4, 10), weighing(clique(4), 3) + surge}, {1}, true);
  EXPECT_EQ(news_in(window), weights_of(build_graph(world(), deal(surge, true))));
}

TEST(OwnPast, EdgesThatTheTapsCancelAreNoEvidence) {
  const SlidingWindow window =
      window_over({clique(4), clique(4) + clique(4, 10), clique(4) + clique(4, 20)}, {0.1, -0.3, 0.2});
  EXPECT_EQ(news_in(window), weights_of(build_graph(world(), deal(weighing(clique(4, 20), 0.2), true))));
}

TEST(OwnPast, ASetIsNewsOnlyWhenBusierOrHeavierThanBefore) {
  const auto standing = [](const std::vector<Rows>& snapshots, const Taps& taps = {1}) {
    std::vector<Rows> with_background;
    for (const Rows& rows : snapshots) with_background.push_back(rows + clique(30, 100));
    return judge_against_past({{0, 1, 2, 3, 4, 5, 6, 7, 8, 9}}, window_over(with_background, taps, true))[0];
  };
  EXPECT_TRUE(standing({clique(10)}).news);
  EXPECT_FALSE(standing({clique(9), clique(9, 1), clique(10)}).news);
  EXPECT_TRUE(standing({clique(10), clique(10), weighing(clique(10), 5)}).news);
  const Standing burst = standing({path(10), path(10), clique(10), path(10), path(10)}, {1, 1, 1});
  EXPECT_TRUE(burst.news);
  EXPECT_TRUE(burst.fading);
  EXPECT_EQ(burst.usual_edges, 9);
  EXPECT_EQ(burst.edges, 21);
}

}  // namespace
}  // namespace residua::test
