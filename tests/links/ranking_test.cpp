#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/merging.hpp"
#include "links/dense_scores.hpp"
#include "links/evaluation.hpp"
#include "links/explain.hpp"
#include "links/groups.hpp"
#include "links/methods.hpp"
#include "links/standing.hpp"
#include "support/world.hpp"

namespace residua::links {
namespace {

using Index = std::size_t;
using test::world;

const std::vector<GraphKind> kKinds = {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite};

ScoreOptions local_walk() {
  ScoreOptions options;
  options.method = "local-walk";
  return options;
}

/// The links that leave a vertex, and those that reach it.
double out_degree(const Matrix& weights, Index x) {
  return static_cast<double>(
      std::count_if(weights[x].begin(), weights[x].end(), [](double weight) { return weight > 0; }));
}
double in_degree(const Matrix& weights, Index y) {
  return static_cast<double>(
      std::count_if(weights.begin(), weights.end(), [&](const auto& row) { return row[y] > 0; }));
}

TEST(Standings, CountTheKeysOfAllRanks) {
  RandomStream random = RandomKey(1, "keys").stream(static_cast<std::uint64_t>(world().rank()));
  std::vector<std::uint64_t> keys(world().rank() == 1 ? 0 : 400);
  for (std::uint64_t& key : keys) key = random.below(3) == 0 ? 7 : random.below(500);
  const std::vector<std::uint64_t> all = world().gather_all(keys);
  const Buffer<Standing> places = standings(world(), keys);
  for (Index item = 0; item < keys.size(); ++item) {
    EXPECT_EQ(places[item].below,
              std::count_if(all.begin(), all.end(), [&](std::uint64_t key) { return key < keys[item]; }));
    EXPECT_EQ(places[item].equal, std::count(all.begin(), all.end(), keys[item]));
  }
}

TEST(AnomalousLinks, AreRankedWithoutThemselvesAndNewcomersApart) {
  for (const GraphKind kind : kKinds) {
    const SmallNetwork graph = SmallNetwork::random(kind, true, 20, 34, 3);
    const Evidence evidence = graph.evidence();
    const Network& network = *evidence.network;
    const Anomalies found = rank_links(*make_scorer(evidence, local_walk()), network,
                                       links_of(network.graph()), OwnLink::left_out);
    const std::vector<Anomaly> ranked = world().gather_all(found.ranked);
    const std::vector<Pair> apart = world().gather_all(found.apart);
    EXPECT_TRUE(std::is_sorted(found.ranked.begin(), found.ranked.end()));
    EXPECT_EQ(ranked.size() + apart.size(), network.graph().counts.edges);
    const auto has_newcomer = [&](Pair pair) {
      return out_degree(graph.weights(), graph.index_of(pair.source)) == 1 ||
             in_degree(graph.weights(), graph.index_of(pair.target)) == 1;
    };
    EXPECT_TRUE(!apart.empty() && std::all_of(apart.begin(), apart.end(), has_newcomer));
    for (const Anomaly& link : ranked) {
      const Index x = graph.index_of(link.pair.source);
      const Index y = graph.index_of(link.pair.target);
      EXPECT_FALSE(has_newcomer(link.pair));
      EXPECT_NEAR(link.score.value, dense_scores(graph.without(x, y), local_walk())[x][y], 1e-10);
      const auto no_higher = [&](const Anomaly& other) { return other.score.value <= link.score.value; };
      EXPECT_DOUBLE_EQ(link.p_value * static_cast<double>(ranked.size()),
                       static_cast<double>(std::count_if(ranked.begin(), ranked.end(), no_higher)));
    }
  }
}

// A sparse and a dense part: every score in the first is lower, yet each has its share of small p-values.
TEST(AnomalousLinks, PValuesAreEvenAmongLinksOfLikeDegrees) {
  SmallNetwork graph = SmallNetwork::random(GraphKind::undirected, false, 600, 2000, 1);
  for (const SmallNetwork::Row& row : SmallNetwork::random(GraphKind::undirected, false, 90, 2500, 2).rows) {
    graph.rows.push_back({row.from + 600, row.to + 600, 1, 0});
  }
  const Evidence evidence = graph.evidence();
  const Anomalies found = rank_links(*make_scorer(evidence, local_walk()), *evidence.network,
                                     links_of(evidence.network->graph()), OwnLink::left_out);
  std::array<double, 2> links{};
  std::array<double, 2> small{};
  for (const Anomaly& link : world().gather_all(found.ranked)) {
    links[link.pair.source / 600] += 1;
    small[link.pair.source / 600] += link.p_value <= 0.3 ? 1 : 0;
  }
  EXPECT_NEAR(small[0] / links[0], 0.3, 0.03);
  EXPECT_NEAR(small[1] / links[1], 0.3, 0.03);
}

TEST(AnomalousLinks, GroupsScoreTheMeanOfTheirLinks) {
  const std::vector<std::vector<Index>> groups = {{0, 1, 2}, {1, 2, 3, 4}, {4, 5}, {0, 5, 6}, {6, 7}, {2, 3}};
  SmallNetwork graph{GraphKind::undirected, false, 8};
  Buffer<Membership> memberships;
  for (Index group = 0; group < groups.size(); ++group) {
    for (const Index x : groups[group]) {
      if (world().rank() == world().size() - 1) memberships.push_back({group, x});
      for (const Index y : groups[group]) {
        if (x < y) graph.rows.push_back({x, y, 1, 0});
      }
    }
  }
  const Evidence evidence = graph.evidence();
  const Anomalies found = rank_groups(*make_scorer(evidence, local_walk()), *evidence.network,
                                      links_of_groups(*evidence.network, memberships), OwnLink::left_out);
  EXPECT_EQ(world().gather_all(found.apart), (std::vector<Pair>{{4, 0}}));
  EXPECT_EQ(world().sum(found.ranked.size()), 5U);
  for (const Anomaly& group : found.ranked) {
    const std::vector<Index>& members = groups[group.pair.source];
    double sum = 0;
    for (const Index x : members) {
      for (const Index y : members) sum += x < y ? dense_scores(graph.without(x, y), local_walk())[x][y] : 0;
    }
    EXPECT_EQ(group.pair.target, members.size() * (members.size() - 1) / 2);
    EXPECT_NEAR(group.score.value, sum / static_cast<double>(group.pair.target), 1e-10);
  }
}

TEST(Explanations, HoldThePathsThatAListingFinds) {
  for (const GraphKind kind : kKinds) {
    const SmallNetwork graph = SmallNetwork::random(kind, false, 14, 30, 5);
    std::vector<Pair> pairs;
    for (const SmallNetwork::Row& row : graph.rows) pairs.push_back(graph.pair(row.from, row.to));
    const std::vector<Explanation> explanations = explain_pairs(*graph.evidence().network, pairs, 1000);
    EXPECT_EQ(explanations.size(), world().is_root() ? pairs.size() : 0);
    for (Index link = 0; link < explanations.size(); ++link) {
      const auto listed = short_paths(graph.weights(), graph.rows[link].from, graph.rows[link].to);
      std::array<std::uint64_t, 3> counts{};
      for (const std::vector<Index>& path : listed) ++counts[path.size() - 3];
      std::set<std::vector<Index>> found;
      for (std::vector<VertexId> path : explanations[link].paths) {
        for (VertexId& id : path) id = graph.index_of(id);
        if (path.size() <= 5) found.insert(path);
      }
      EXPECT_EQ(explanations[link].counts, counts);
      EXPECT_EQ(found, std::set(listed.begin(), listed.end()));
    }
  }
}

TEST(Explanations, GoTheLongWayRoundACycle) {
  for (const GraphKind kind : kKinds) {
    SmallNetwork graph{kind, false, 8, {{0, 7, 1, 0}}};
    for (Index x = 0; x < 7; ++x)
      graph.rows.push_back(graph.on_target_side(x) ? SmallNetwork::Row{x + 1, x, 1, 0}
                                                   : SmallNetwork::Row{x, x + 1, 1, 0});
    std::vector<VertexId> around;
    for (Index x = 0; x < 8; ++x) around.push_back(graph.id(x));
    for (const Explanation& explanation :
         explain_pairs(*graph.evidence().network, std::vector{graph.pair(0, 7)}, 3)) {
      EXPECT_EQ(explanation.paths, std::vector<std::vector<VertexId>>{around});
    }
  }
}

TEST(Completion, CountsSharedGroupsOrAllGroups) {
  const SmallNetwork graph = SmallNetwork::random(GraphKind::bipartite, false, 30, 70, 6);
  const Matrix member = graph.weights();
  const std::vector<Index> known = {1, 7};
  for (const Completion method : {Completion::co_occurrence, Completion::popularity}) {
    std::vector<Prediction> expected;
    for (Index candidate = 3; candidate < graph.size; candidate += candidate == 5 ? 4 : 2) {
      double score = 0;
      for (Index group = 0; group < graph.size; group += 2) {
        score += member[group][candidate] *
                 (method == Completion::popularity ? 1 : member[group][known[0]] + member[group][known[1]]);
      }
      if (score > 0) expected.push_back({{0, candidate / 2}, {score, 0}});
    }
    std::sort(expected.begin(), expected.end());
    const Completer completer(graph.evidence().network, method);
    for (const Index top : {5U, 0U}) {
      std::vector<Prediction> found =
          world().gather_all(completer.complete({{known[0] / 2, known[1] / 2}}, top));
      std::sort(found.begin(), found.end());
      EXPECT_EQ(found.size(), top == 0 ? expected.size() : top);
      for (Index place = 0; place < std::min(found.size(), expected.size()); ++place) {
        EXPECT_EQ(found[place].pair, expected[place].pair);
        EXPECT_EQ(found[place].score.value, expected[place].score.value);
      }
    }
  }
}

// In two triangles, a hidden member ties with the third corner, and a stranger is never found.
TEST(Completion, HitRatesBreakTiesAtRandom) {
  const SmallNetwork graph{
      GraphKind::undirected,
      true,
      6,
      {{0, 1, 1, 0}, {1, 2, 1, 0}, {0, 2, 1, 0}, {3, 4, 1, 0}, {4, 5, 1, 0}, {3, 5, 1, 0}}};
  const Buffer<Membership> later = {{10, 0}, {10, 1}, {11, 2}, {11, 3}, {12, 4}};
  const Completer::Accuracy accuracy =
      Completer(graph.evidence().network, Completion::co_occurrence).evaluate(later, {1, 2}, 1);
  EXPECT_EQ(accuracy.groups, 2U);
  EXPECT_EQ(accuracy.hit_rates, (std::vector{0.25, 0.5}));
}

TEST(Evaluation, CandidatesAreTheUnlinkedPairsOfTheCore) {
  for (const GraphKind kind : kKinds) {
    const SmallNetwork graph = SmallNetwork::random(kind, false, 30, 70, 7);
    const SmallNetwork next = SmallNetwork::random(kind, false, 30, 70, 8);
    const Matrix before = graph.weights();
    const Matrix after = next.weights();
    std::map<Pair, int> expected;
    for (Index x = 0; x < graph.size; ++x) {
      for (Index y = kind == GraphKind::undirected ? x : 0; y < graph.size; ++y) {
        const double least = std::min(
            {out_degree(before, x), out_degree(after, x), in_degree(before, y), in_degree(after, y)});
        if (graph.pairs_up(x, y, Sides::across) && least >= 2 && before[x][y] == 0)
          expected[graph.pair(x, y)] = after[x][y] > 0 ? 1 : 0;
      }
    }
    const Candidates all = list_candidates(*graph.evidence().network, *next.evidence().network, 2, 10000, 1);
    EXPECT_EQ(world().sum(all.pairs.size()), expected.size());
    EXPECT_EQ(all.unlinked + static_cast<double>(all.fresh), static_cast<double>(expected.size()));
    for (Index pair = 0; pair < all.pairs.size(); ++pair) {
      EXPECT_TRUE(expected.count(all.pairs[pair]) == 1 && expected[all.pairs[pair]] == all.links[pair]);
    }
    const Candidates some = list_candidates(*graph.evidence().network, *next.evidence().network, 2, 40, 1);
    const auto sampled = static_cast<double>(world().sum(some.pairs.size()) - all.fresh);
    EXPECT_LE(sampled, 40);
    EXPECT_DOUBLE_EQ(some.stands_for * sampled, all.unlinked);
  }
}

TEST(Evaluation, FiguresMatchACountOverAllPairs) {
  constexpr Index kCount = 300;
  const auto links = [](Index item) { return mix_bits(item + 1) % 5 == 0; };
  const auto score = [&](Index item) {
    return static_cast<double>(mix_bits(item + 1000) % 12 + (links(item) ? 4 : 0));
  };
  Candidates candidates;
  Scores scores;
  Buffer<std::uint8_t> near;
  const Share share = even_share(kCount, world());
  for (Index item = share.first; item < share.last; ++item) {
    candidates.pairs.push_back({item, item});
    candidates.links.push_back(links(item) ? 1 : 0);
    scores.push_back({score(item), 0});
    near.push_back(item % 2 == 0 ? 1 : 0);
  }
  const auto auc = [&](Index stride) {
    double wins = 0;
    double contests = 0;
    for (Index real = 0; real < kCount; real += stride) {
      for (Index other = 0; links(real) && other < kCount; other += stride) {
        if (links(other)) continue;
        wins += score(real) > score(other) ? 1 : score(real) == score(other) ? 0.5 : 0;
        ++contests;
      }
    }
    return wins / contests;
  };
  std::map<double, std::array<double, 2>, std::greater<>> by_score;
  double top = 0;
  for (Index item = 0; item < kCount; ++item) {
    by_score[score(item)][0] += 1;
    by_score[score(item)][1] += links(item) ? 1 : 0;
    top += links(item) ? 1 : 0;
  }
  double correct = 0;
  double places = top;
  double variance = 0;
  for (const auto& [value, counts] : by_score) {
    const double share = counts[1] / counts[0];
    if (places < counts[0])
      variance += places * share * (1 - share) * (counts[0] - places) / std::max(counts[0] - 1, 1.0);
    correct += std::min(places, counts[0]) * counts[1] / counts[0];
    places -= std::min(places, counts[0]);
  }
  const Evaluation evaluation = evaluate_scores(world(), candidates, scores, near);
  EXPECT_NEAR(evaluation.auc_all, auc(1), 1e-12);
  EXPECT_NEAR(evaluation.auc_near, auc(2), 1e-12);
  EXPECT_NEAR(evaluation.precision, correct / top, 1e-10);
  EXPECT_NEAR(evaluation.precision_spread, std::sqrt(variance) / top, 1e-10);
  double area = 0;
  for (Index point = 1; point < evaluation.roc.size(); ++point) {
    area += (evaluation.roc[point][0] - evaluation.roc[point - 1][0]) *
            (evaluation.roc[point][1] + evaluation.roc[point - 1][1]) / 2;
  }
  EXPECT_NEAR(area, auc(2), 1e-12);
  const Overlaps own = shared_predictions(world(), candidates, evaluation, evaluation);
  EXPECT_NEAR(own.predictions, top, 1e-3);
  EXPECT_NEAR(own.correct, correct, 1e-3);
}

}  // namespace
}  // namespace residua::links
