#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include <set>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "links/dense_scores.hpp"
#include "links/history.hpp"
#include "links/methods.hpp"
#include "links/predict.hpp"
#include "links/queries.hpp"
#include "support/world.hpp"

namespace residua::links {
namespace {

using Index = std::size_t;
using test::world;

constexpr Index kVertices = 12;
constexpr Index kRows = 19;

/// `--gtest_shuffle --gtest_repeat=N` gives other graphs each time.
std::uint64_t run_seed() {
  auto seed = static_cast<std::uint64_t>(
      GTEST_FLAG_GET(shuffle) ? testing::UnitTest::GetInstance()->random_seed() : 0);
  world().broadcast(seed);
  return 1000 * seed;
}

testing::AssertionResult agrees(Score score, double expected) {
  const bool same = score.value == expected || (std::isnan(score.value) && std::isnan(expected));
  if (same || (std::isfinite(expected) &&
               std::abs(score.value - expected) <= score.error + 1e-10 * std::abs(expected) + 1e-11 &&
               score.error < 1e-5 * (1 + std::abs(expected)))) {
    return testing::AssertionSuccess();
  }
  return testing::AssertionFailure() << score.value << " with an error of " << score.error << " is not "
                                     << expected;
}

/// This rank's share of the pairs of a job.
Pairs share_of_pairs(const SmallNetwork& graph, Sides sides) {
  Pairs pairs;
  const Share share = even_share(graph.size * graph.size, world());
  for (Index entry = share.first; entry < share.last; ++entry) {
    if (graph.pairs_up(entry / graph.size, entry % graph.size, sides))
      pairs.push_back(graph.pair(entry / graph.size, entry % graph.size));
  }
  return pairs;
}

/// A graph and a method, in the library and by its definition.
class Trial {
 public:
  Trial(SmallNetwork graph, ScoreOptions options)
      : graph_(std::move(graph)),
        options_(std::move(options)),
        evidence_(graph_.evidence()),
        scorer_(make_scorer(evidence_, options_)),
        weights_(graph_.weights()),
        expected_(dense_scores(graph_, options_)) {}

  /// Of the links, only a few are left out, since some methods start again for each.
  void check_scores(OwnLink own) {
    Pairs pairs = share_of_pairs(graph_, options_.sides);
    if (own == OwnLink::left_out) {
      const Pairs all = pairs;
      pairs = select_pairs(all, [&](Index pair) {
        const auto joins = [&](const SmallNetwork::Row& row) {
          return graph_.joins(row, from(all[pair]), to(all[pair]));
        };
        return weights_[from(all[pair])][to(all[pair])] == 0 ||
               std::any_of(graph_.rows.begin(), graph_.rows.begin() + 4, joins);
      });
    }
    const Scores scores = scorer_->score(pairs, own);
    for (Index pair = 0; pair < pairs.size(); ++pair) {
      const Index x = from(pairs[pair]);
      const Index y = to(pairs[pair]);
      const bool is_left_out = own == OwnLink::left_out && weights_[x][y] > 0;
      EXPECT_TRUE(agrees(scores[pair],
                         is_left_out ? dense_scores(graph_.without(x, y), options_)[x][y] : expected_[x][y]))
          << x << " and " << y << (is_left_out ? ", left out" : "");
    }
  }

  void check_top(Index top) {
    const bool unordered = PairRoles(graph_.kind, options_.sides).unordered();
    Matrix better = expected_;
    std::vector<double> all;
    for (Index x = 0; x < graph_.size; ++x) {
      for (Index y = 0; y < graph_.size; ++y) {
        if (unordered && is_candidate(y, x) && !(is_candidate(x, y) && expected_[x][y] > expected_[y][x]))
          better[x][y] = expected_[y][x];
        if (unordered ? x < y && (is_candidate(x, y) || is_candidate(y, x)) : is_candidate(x, y))
          all.push_back(better[x][y]);
      }
    }
    const Buffer<Prediction> mine = predict_overall(*scorer_, *evidence_.network, top, options_);
    check_list(first_of_all(world(), mine, top == 0 ? graph_.size * graph_.size : top), all, better, top);
  }

  void check_top_of_each(Index top) {
    const std::vector<Prediction> found =
        world().gather_all(predict_per_vertex(*scorer_, *evidence_.network, top, std::nullopt, options_));
    for (Index x = 0; x < graph_.size; ++x) {
      std::vector<double> all;
      for (Index y = 0; y < graph_.size; ++y) {
        if (is_candidate(x, y)) all.push_back(expected_[x][y]);
      }
      std::vector<Prediction> own;
      std::copy_if(found.begin(), found.end(), std::back_inserter(own),
                   [&](const Prediction& each) { return from(each.pair) == x; });
      check_list(own, all, expected_, top);
    }
  }

 private:
  [[nodiscard]] Index from(Pair pair) const { return graph_.index_of(pair.source); }
  [[nodiscard]] Index to(Pair pair) const { return graph_.index_of(pair.target); }

  [[nodiscard]] bool is_candidate(Index x, Index y) const {
    return graph_.pairs_up(x, y, options_.sides) && weights_[x][y] == 0 && !std::isnan(expected_[x][y]) &&
           expected_[x][y] != dense_unrelated(options_);
  }

  /// The list has the best of `all`, as distinct unlinked pairs with their own scores.
  void check_list(const std::vector<Prediction>& list, std::vector<double> all, const Matrix& scores,
                  Index top) const {
    std::sort(all.rbegin(), all.rend());
    ASSERT_EQ(list.size(), top == 0 ? all.size() : std::min(top, all.size())) << "top " << top;
    std::set<Pair> seen;
    for (Index place = 0; place < list.size(); ++place) {
      const auto [pair, score] = list[place];
      EXPECT_TRUE(agrees(score, all[place])) << "place " << place;
      EXPECT_TRUE(agrees(score, scores[from(pair)][to(pair)])) << "place " << place;
      EXPECT_TRUE(weights_[from(pair)][to(pair)] == 0 && seen.insert(pair).second) << "place " << place;
    }
  }

  SmallNetwork graph_;
  ScoreOptions options_;
  Evidence evidence_;
  std::unique_ptr<Scorer> scorer_;
  Matrix weights_;
  Matrix expected_;
};

struct Setting {
  GraphKind kind;
  Sides sides;
};
const std::vector<Setting> kSettings = {{GraphKind::undirected, Sides::across},
                                        {GraphKind::directed, Sides::across},
                                        {GraphKind::bipartite, Sides::across},
                                        {GraphKind::bipartite, Sides::sources},
                                        {GraphKind::bipartite, Sides::targets}};

ScoreOptions options_of(std::string_view method) {
  ScoreOptions options;
  options.method = method;
  options.beta = 0.03;
  options.rank = 2;
  options.restart = 0.5;
  return options;
}

/// Checks one setting, unless the options are refused there. Returns whether it did.
bool check(ScoreOptions options, Setting setting, bool weighted, bool scrambled, std::uint64_t seed) {
  options.sides = setting.sides;
  try {
    check_options(options, setting.kind, true);
  } catch (const SharedError&) {
    return false;
  }
  SmallNetwork graph = SmallNetwork::random(setting.kind, weighted, kVertices, kRows, run_seed() + seed);
  graph.scrambled = scrambled;
  SCOPED_TRACE(graph.describe(options));
  Trial trial(graph, options);
  trial.check_scores(OwnLink::kept);
  if (setting.sides == Sides::across) trial.check_scores(OwnLink::left_out);
  trial.check_top(scrambled ? 4 : 0);
  if (scrambled) trial.check_top_of_each(2);
  return true;
}

TEST(LinkScores, EveryMethodMatchesItsDefinitionUnderEitherNumbering) {
  std::uint64_t seed = 0;
  for (const LinkMethod& method : link_methods()) {
    for (const Setting setting : kSettings) {
      // One side is like the other, so they share the weighted and the unweighted case.
      for (const bool weighted : {false, true}) {
        if (setting.sides == (weighted ? Sides::sources : Sides::targets)) continue;
        ++seed;
        const bool has_run = check(options_of(method.name), setting, weighted, true, seed);
        if (setting.kind == GraphKind::undirected) {
          EXPECT_TRUE(has_run && check(options_of(method.name), setting, weighted, false, seed));
        }
      }
    }
  }
}

TEST(LinkScores, WalksOfEveryLength) {
  std::uint64_t seed = 0;
  for (const Index length : {0U, 1U, 2U, 3U, 5U, 6U}) {
    for (const char* method : {"katz", "local-walk"}) {
      ScoreOptions options = options_of(method);
      options.length = length;
      if (length == 0 && options.method != "katz") continue;
      for (Index setting = 0; setting < 4; ++setting, ++seed)
        EXPECT_TRUE(check(options, kSettings[setting], seed % 3 != 0, true, seed));
    }
  }
}

TEST(LinkScores, ModifiersComposeWithEveryMethod) {
  const std::vector<void (*)(ScoreOptions&)> modifiers = {
      [](ScoreOptions& options) { options.bigrams = {2}; },
      [](ScoreOptions& options) {
        options.bigrams = {3, true, true};
      },
      [](ScoreOptions& options) {
        options.bigrams = {2, false, false, 2};
      },
      [](ScoreOptions& options) { options.prune = 21; },
      [](ScoreOptions& options) { options.decay = 0.6; },
      [](ScoreOptions& options) { options.recency = true; },
      [](ScoreOptions& options) { options.change = 1; }};
  std::uint64_t seed = 0;
  for (const LinkMethod& method : link_methods()) {
    // Each method takes two of them, in the first setting from its turn on where they have a meaning.
    for (int repeat = 0; repeat < 2; ++repeat) {
      ScoreOptions options = options_of(method.name);
      const Index modifier = (run_seed() + ++seed) % modifiers.size();
      modifiers[modifier](options);
      if (method.has(LinkMethod::negative)) options.bigrams.weighted = options.bigrams.add_base = false;
      SCOPED_TRACE(testing::Message() << "modifier " << modifier);
      Index setting = seed;
      while (!check(options, kSettings[setting % kSettings.size()], seed % 3 != 0, true, seed)) ++setting;
    }
  }
}

TEST(LinkScores, AllModifiersAtOnce) {
  for (const char* method : {"resource-allocation", "katz"}) {
    ScoreOptions options = options_of(method);
    options.bigrams = {3, true, true};
    options.prune = 11;
    options.decay = 0.7;
    options.recency = true;
    options.change = 1;
    EXPECT_TRUE(check(options, kSettings[0], true, true, 1));
    EXPECT_TRUE(check(options, kSettings[1], false, true, 2));
  }
}

TEST(LinkScores, SummaryWeighsAsPublished) {
  const SmallNetwork graph{
      GraphKind::undirected, false, 4, {{0, 1, 1, 0}, {0, 2, 1, 1}, {0, 3, 1, 0}, {0, 3, 1, 1}}};
  const Buffer<double> weights = link_weights(*decayed(graph.evidence(), 0.3), {{0, 1}, {0, 2}, {0, 3}});
  EXPECT_DOUBLE_EQ(weights[0], 0.7);
  EXPECT_DOUBLE_EQ(weights[1], 0.21);
  EXPECT_DOUBLE_EQ(weights[2], 0.91);
}

TEST(LinkScores, DeletingLinksLeavesNoGhostWithoutOne) {
  const SmallNetwork graph = SmallNetwork::random(GraphKind::undirected, false, kVertices, kRows, 1);
  const SharedNetwork whole = graph.evidence().network;
  const Pairs links = links_of(whole->graph());
  const SharedNetwork rest =
      whole->without(select_pairs(links, [&](Index link) { return links[link].source < 6; }));
  const Buffer<LocalId>& columns = rest->adjacency().columns;
  for (LocalId ghost = rest->owned(); ghost < rest->graph().ids.size(); ++ghost) {
    EXPECT_GT(std::count(columns.begin(), columns.end(), ghost), 0);
  }
  EXPECT_EQ(links_of(rest->graph()),
            select_pairs(links, [&](Index link) { return links[link].source >= 6; }));
}

TEST(LinkScores, FoldsLeaveOutTheirLinksTogether) {
  const SmallNetwork graph = SmallNetwork::random(GraphKind::undirected, true, kVertices, kRows, 1);
  const Evidence evidence = graph.evidence();
  ScoreOptions options = options_of("low-rank");
  options.folds = 1;
  for (const Score score :
       make_scorer(evidence, options)->score(links_of(evidence.network->graph()), OwnLink::left_out)) {
    EXPECT_EQ(score.value, 0);
  }
}

/// Sampled scores are as far from the exact ones as their standard errors say.
void expect_honest_errors(const SmallNetwork& graph, ScoreOptions options, Index pair_count) {
  SCOPED_TRACE(graph.describe(options));
  const Evidence evidence = graph.evidence();
  Pairs pairs;
  const Share share = even_share(pair_count, world());
  for (Index row = share.first + 1; row <= share.last; ++row)
    pairs.push_back(graph.pair(graph.rows[row].from, graph.rows[row].to));
  const Scores exact = make_scorer(evidence, options)->score(pairs, OwnLink::left_out);
  options.exact_work = 0;
  const Scores sampled = make_scorer(evidence, options)->score(pairs, OwnLink::left_out);
  double squares = 0;
  for (Index pair = 0; pair < pairs.size(); ++pair) {
    EXPECT_EQ(exact[pair].error, 0);
    EXPECT_LE(sampled[pair].error, options.error * std::max(sampled[pair].value, 0.05) * 1.001);
    squares += std::pow((sampled[pair].value - exact[pair].value) / sampled[pair].error, 2);
  }
  const double mean = world().sum(squares) / static_cast<double>(pair_count);
  EXPECT_GT(mean, 0.05);
  EXPECT_LT(mean, 4);
}

TEST(LinkScores, SampledScoresStateTheirErrors) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed}) {
    const bool directed = kind == GraphKind::directed;
    expect_honest_errors(SmallNetwork::random(kind, directed, 1500, directed ? 100000 : 50000, 1),
                         options_of(directed ? "katz" : "local-walk"), 200);
    ScoreOptions options = options_of("simrank");
    options.length = 4;
    expect_honest_errors(SmallNetwork::random(kind, directed, 10, 40, 2), options, 12);
  }
}

// Two hubs share their many leaves, and only a few of those have another link.
TEST(LinkScores, WalksThatSeldomMeetStayExact) {
  SmallNetwork graph{GraphKind::undirected, true, 3000, {{2, 3, 0.5, 0}, {3, 4, 2, 0}}};
  for (Index leaf = 2; leaf < graph.size; ++leaf) {
    graph.rows.insert(graph.rows.end(), {{0, leaf, 1, 0}, {1, leaf, 1 + static_cast<double>(leaf % 3), 0}});
  }
  const Evidence evidence = graph.evidence();
  const Pairs links = links_of(evidence.network->graph());
  const Pairs pairs =
      select_pairs(links, [&](Index link) { return links[link].source < 2 && links[link].target < 20; });
  ScoreOptions options = options_of("local-walk");
  const Scores counted = make_scorer(evidence, options)->score(pairs, OwnLink::left_out);
  options.exact_work = 0;
  const Scores remembered = make_scorer(evidence, options)->score(pairs, OwnLink::left_out);
  for (Index pair = 0; pair < pairs.size(); ++pair) {
    EXPECT_EQ(remembered[pair].error, 0);
    EXPECT_TRUE(agrees(remembered[pair], counted[pair].value));
  }
}

TEST(LinkScores, RefusesWhatHasNoMeaning) {
  EXPECT_THROW(check_options(options_of("nearness"), GraphKind::undirected, false), SharedError);
  EXPECT_THROW(check_options(options_of("jaccard"), GraphKind::bipartite, false), SharedError);
  EXPECT_THROW(check_options(options_of("commute-time"), GraphKind::directed, false), SharedError);
  EXPECT_THROW(check_options(options_of("recency"), GraphKind::undirected, false), SharedError);
  ScoreOptions divergent = options_of("katz");
  divergent.length = 0;
  divergent.beta = 0.9;
  EXPECT_THROW(make_scorer(SmallNetwork::random(GraphKind::undirected, false, kVertices, kRows, 1).evidence(),
                           divergent),
               SharedError);
}

}  // namespace
}  // namespace residua::links
