#include <gtest/gtest.h>

#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "learning/graph_features.hpp"
#include "learning/sampling.hpp"
#include "links/small_network.hpp"
#include "support/world.hpp"

namespace residua::learning {
namespace {

using links::OwnLink;
using links::SmallNetwork;
using test::world;

const std::vector<GraphKind> kKinds = {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite};

/// Every rank asks for the same pairs.
FeatureTable features_of(const SmallNetwork& graph, links::Pairs pairs, OwnLink own, bool timed = false) {
  FeatureTable table{std::move(pairs), {}};
  GraphFeatures(graph.evidence(), {graph.kind, graph.weighted, timed}, {}).add_columns(table, own);
  return table;
}

TEST(Features, OfALinkLeftOutAreThoseOfTheGraphWithoutIt) {
  for (const GraphKind kind : kKinds) {
    const SmallNetwork graph = SmallNetwork::random(kind, false, 14, 50, 3);
    for (std::size_t row = 0; row < graph.rows.size(); row += 12) {
      const auto [from, to, weight, age] = graph.rows[row];
      const FeatureTable left_out = features_of(graph, {graph.pair(from, to)}, OwnLink::left_out);
      const FeatureTable without = features_of(graph.without(from, to), left_out.pairs, OwnLink::kept);
      ASSERT_EQ(left_out.names(), without.names());
      for (std::size_t column = 0; column < without.columns.size(); ++column) {
        EXPECT_NEAR(left_out.columns[column].values[0], without.columns[column].values[0], 1e-5)
            << without.columns[column].name << " of a " << name_of(kind) << " graph";
      }
    }
  }
}

TEST(Features, OfAKiteAreThoseWorkedOutByHand) {
  // 0 and 3 share 1 and 2, which are linked; 3 also has 4. Three of the six rows are a step old.
  const SmallNetwork graph{
      GraphKind::undirected,
      false,
      5,
      {{0, 1, 1, 1}, {0, 2, 1, 0}, {1, 2, 1, 1}, {1, 3, 1, 1}, {2, 3, 1, 0}, {3, 4, 1, 0}}};
  const FeatureTable table = features_of(graph, {graph.pair(3, 0)}, OwnLink::kept, true);
  const auto plain = [&](const char* name, double knee) {
    return knee * std::expm1(table.select({name})[0][0]);
  };
  const double faded = std::pow(0.5, 4);
  EXPECT_NEAR(plain("common-neighbors", 0.1), 2, 1e-5);
  EXPECT_NEAR(plain("lesser-degree", 0.1), 2, 1e-5);
  EXPECT_NEAR(plain("greater-recent-strength", 0.1), 2 + faded, 1e-5);
  EXPECT_NEAR(plain("lesser-clustering", 0.1), 1.0 / 3, 1e-5);
  EXPECT_NEAR(plain("greater-clustering", 0.1), 1, 1e-5);
  EXPECT_NEAR(plain("lesser-shared-ties", 0.1), 2.0 / 3, 1e-5);
  EXPECT_NEAR(plain("lesser-shared-strength", 0.1), (1 + faded) / (2 + faded), 1e-5);
  EXPECT_NEAR(plain("recent-resource-allocation", 0.01), faded / 3 + 1 / (2 + faded), 1e-5);
  EXPECT_EQ(table.select({"distance"})[0][0], 2);
}

/// How many candidates link, are close, and are neither, going by a sample.
std::array<double, 3> estimated_classes(const links::Evidence& earlier, const links::Network& later,
                                        std::uint64_t most) {
  const GraphKind kind = later.graph().kind;
  Sample sample = draw_examples(*earlier.network, later, later, most, 1);
  EXPECT_LE(world().sum(sample.examples.links.size()), most);
  GraphFeatures(earlier, {kind}, {}).add_columns(sample.examples.table, OwnLink::kept);
  const Buffer<double> close = closeness(sample.examples.table, kind);
  std::array<double, 3> sums{};
  for (std::size_t row = 0; row < close.size(); ++row) {
    const bool linked = sample.examples.links[row] != 0;
    sums[linked           ? 0
         : close[row] > 0 ? 1
                          : 2] += 1 / (linked ? sample.rates.linked : sample.rates.unlinked(close[row]));
  }
  world().sum_each(sums);
  return sums;
}

/// The same by going through all pairs.
std::array<double, 3> counted_classes(const SmallNetwork& earlier, const SmallNetwork& later) {
  const links::Matrix before = earlier.weights();
  const links::Matrix after = later.weights();
  std::vector<std::array<bool, 4>> has_link(earlier.size);
  std::vector<std::vector<std::size_t>> onward(earlier.size);
  for (std::size_t from = 0; from < earlier.size; ++from) {
    for (std::size_t to = 0; to < earlier.size; ++to) {
      if (before[from][to] > 0) onward[from].push_back(to);
      if (before[from][to] > 0) has_link[from][0] = has_link[to][1] = true;
      if (after[from][to] > 0) has_link[from][2] = has_link[to][3] = true;
    }
  }
  std::array<double, 3> counts{};
  for (std::size_t from = 0; from < earlier.size; ++from) {
    std::set<std::size_t> reached = {from};
    for (int steps = earlier.kind == GraphKind::bipartite ? 3 : 2; steps > 0; --steps) {
      for (const std::size_t vertex : std::exchange(reached, {}))
        reached.insert(onward[vertex].begin(), onward[vertex].end());
    }
    for (std::size_t to = earlier.kind == GraphKind::undirected ? from : 0; to < earlier.size; ++to) {
      const bool active = has_link[from][0] && has_link[to][1] && has_link[from][2] && has_link[to][3];
      if (active && from != to && before[from][to] == 0 && earlier.pairs_up(from, to, links::Sides::across))
        ++counts[after[from][to] > 0 ? 0 : reached.count(to) > 0 ? 1 : 2];
    }
  }
  return counts;
}

// Each example stands for one over its chance of being drawn. The close ones come mostly from walks.
TEST(Sampling, ExamplesStandForAllCandidates) {
  for (const GraphKind kind : kKinds) {
    const SmallNetwork earlier = SmallNetwork::random(kind, false, 700, 2000, 1);
    const SmallNetwork later = SmallNetwork::random(kind, false, 700, 2500, 2);
    const auto estimated = estimated_classes(earlier.evidence(), *later.evidence().network, 6000);
    const auto counted = counted_classes(earlier, later);
    for (std::size_t group = 0; group < 3; ++group)
      EXPECT_NEAR(estimated[group] / counted[group], 1, 0.1) << name_of(kind) << " " << group;
  }
}

}  // namespace
}  // namespace residua::learning
