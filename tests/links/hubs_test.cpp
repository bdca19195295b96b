#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <set>

#include "core/merging.hpp"
#include "links/dense_scores.hpp"
#include "links/methods.hpp"
#include "links/predict.hpp"
#include "links/walks/best_ends.hpp"
#include "links/walks/hubs.hpp"
#include "links/walks/link_walks.hpp"
#include "support/world.hpp"

namespace residua::links {
namespace {

using Index = std::size_t;
using test::world;

constexpr std::array kKinds = {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite};

/// A sparse graph in which each of the first `hubs` vertices is linked to most others. The last but one has
/// no link to a hub. Weights have few values, so that scores tie.
SmallNetwork with_hubs(GraphKind kind, bool weighted, Index size, Index hubs, std::uint64_t seed) {
  SmallNetwork graph = SmallNetwork::random(kind, weighted, size, size / 3, seed);
  graph.scrambled = true;
  RandomStream random = RandomKey(seed, "hubs").stream(0);
  for (Index hub = 0; hub < hubs; ++hub) {
    for (Index other = hub + 1; other + 2 < size; ++other) {
      const bool inward = kind == GraphKind::directed ? random.below(2) == 0 : graph.on_target_side(hub);
      const SmallNetwork::Row row{inward ? other : hub, inward ? hub : other,
                                  weighted ? static_cast<double>(1 + random.below(3)) : 1, 0};
      if (!graph.pairs_up(row.from, row.to, Sides::across) || random.below(10) == 0) continue;
      graph.rows.push_back(row);
      if (kind == GraphKind::directed && random.below(4) == 0) graph.rows.push_back({row.to, row.from, 2, 0});
    }
  }
  return graph;
}

/// Degrees of every size, and a fringe of triangles on stalks. Weights span three orders of magnitude.
SmallNetwork skewed(GraphKind kind, bool weighted, Index size, Index rows, std::uint64_t seed) {
  SmallNetwork graph{kind, weighted, size};
  graph.scrambled = true;
  RandomStream random = RandomKey(seed, "skewed").stream(0);
  const auto add = [&](Index from, Index to) {
    if (from != to) graph.rows.push_back({from, to, weighted ? std::pow(10, 3 * random.uniform()) : 1, 0});
  };
  const Index core = size - size / 20 * 3;
  const auto draw = [&] {
    return static_cast<Index>(static_cast<double>(core) * std::pow(random.uniform(), 3));
  };
  while (graph.rows.size() < rows) {
    const Index from = draw();
    add(from, draw());
  }
  for (Index first = core; first < size; first += 3) {
    for (Index corner = 0; corner < 3; ++corner) add(first + corner, first + (corner + 1) % 3);
    add(first, draw());
  }
  return graph;
}

ScoreOptions options_of(const char* method, Index length) {
  ScoreOptions options;
  options.method = method;
  options.length = length;
  options.beta = 0.03;
  return options;
}

Index count_hubs(const Network& network) {
  return find_hubs(network, TwoSteps(network, Damping().factors(network)), kInfinity, 100).ids.size();
}

/// By the definition, the score of `from` with every vertex.
std::vector<double> walk_sums(const Matrix& weights, bool directed, Index from, const ScoreOptions& options) {
  const Index size = weights.size();
  std::vector<double> factors(size, options.beta);
  for (Index x = 0; options.method != "katz" && x < size; ++x) {
    double strength = 0;
    for (Index y = 0; y < size; ++y) strength += weights[x][y] + (directed ? weights[y][x] : 0);
    factors[x] = 1 / strength;
  }
  std::vector<double> front = weights[from];
  std::vector<double> sums = front;
  for (Index step = 1; step < *options.length; ++step) {
    std::vector<double> next(size);
    for (Index x = 0; x < size; ++x) {
      for (Index y = 0; front[x] > 0 && y < size; ++y) next[y] += front[x] * factors[x] * weights[x][y];
    }
    front = next;
    for (Index y = 0; y < size; ++y) sums[y] += front[y];
  }
  for (double& sum : sums) sum *= options.method == "katz" ? options.beta : 1;
  return sums;
}

/// All links, and every fifth of the other pairs. A score of 0 must be exactly that.
void expect_walk_sums(const SmallNetwork& graph, const ScoreOptions& options, OwnLink own) {
  SCOPED_TRACE(testing::Message() << graph.describe(options) << ", length " << *options.length);
  const Evidence evidence = graph.evidence();
  EXPECT_GE(count_hubs(*evidence.network), 2U);
  const Matrix weights = graph.weights();
  std::vector<std::array<Index, 2>> ends;
  Pairs pairs;
  const Share share = even_share(graph.size * graph.size, world());
  for (Index entry = share.first; entry < share.last; ++entry) {
    const Index x = entry / graph.size;
    const Index y = entry % graph.size;
    if (!graph.pairs_up(x, y, Sides::across) || (weights[x][y] == 0 && mix_bits(entry) % 5 != 0)) continue;
    ends.push_back({x, y});
    pairs.push_back(graph.pair(x, y));
  }
  const Scores scores = make_scorer(evidence, options)->score(pairs, own);
  for (Index pair = 0; pair < pairs.size(); ++pair) {
    const auto [x, y] = ends[pair];
    const bool left_out = own == OwnLink::left_out && weights[x][y] > 0;
    const double expected = walk_sums(left_out ? graph.without(x, y).weights() : weights,
                                      graph.kind == GraphKind::directed, x, options)[y];
    EXPECT_NEAR(scores[pair].value, expected, 1e-10 * expected) << x << " and " << y;
  }
}

TEST(Hubs, WalksPastThemMatchTheDefinition) {
  std::uint64_t seed = 0;
  for (const GraphKind kind : kKinds) {
    const bool sided = kind == GraphKind::bipartite;
    for (const Index length : {2U, 3U, 4U}) {
      for (const char* method : {"local-walk", "katz"}) {
        const SmallNetwork graph = with_hubs(kind, seed % 3 != 1, sided ? 90 : 48, sided ? 2 : 3, seed);
        ++seed;
        expect_walk_sums(graph, options_of(method, length), OwnLink::left_out);
        if (length == 4) expect_walk_sums(graph, options_of(method, length), OwnLink::kept);
      }
    }
  }
}

/// Too few links at a time for their cycles to be summed.
Scores score_in_parts(Scorer& scorer, const Pairs& links, OwnLink own) {
  constexpr Index kParts = 6;
  Scores scores(links.size());
  for (Index part = 0; part < kParts; ++part) {
    const Scores some =
        scorer.score(select_pairs(links, [&](Index link) { return link % kParts == part; }), own);
    for (Index link = part; link < links.size(); link += kParts) scores[link] = some[link / kParts];
  }
  return scores;
}

TEST(Cycles, ScoreAllLinksAsTheirOwnWalksDo) {
  std::uint64_t seed = 0;
  for (const char* method : {"local-walk", "katz"}) {
    for (const bool weighted : {false, true}) {
      const SmallNetwork graph = skewed(GraphKind::undirected, weighted, 2000, 5000, ++seed);
      const ScoreOptions options = options_of(method, 4);
      SCOPED_TRACE(graph.describe(options));
      const Evidence evidence = graph.evidence();
      EXPECT_GE(count_hubs(*evidence.network), 2U);
      const Pairs links = links_of(evidence.network->graph());
      const auto scorer = make_scorer(evidence, options);
      for (const OwnLink own : {OwnLink::kept, OwnLink::left_out}) {
        const Scores together = scorer->score(links, own);
        const Scores apart = score_in_parts(*scorer, links, own);
        for (Index link = 0; link < links.size(); ++link)
          EXPECT_NEAR(together[link].value, apart[link].value, 1e-9 * apart[link].value) << link;
      }
    }
  }
}

TEST(Cycles, LeaveFewLinksOpenAndRefuseTooMuchWork) {
  const SharedNetwork network = skewed(GraphKind::undirected, false, 2000, 5000, 9).evidence().network;
  const Damping damping{1, true};
  const TwoSteps walks(*network, damping.factors(*network));
  const Pairs links = links_of(network->graph());
  ScoreOptions options;
  const auto sum = [&] {
    return sum_link_walks(*network, walks, damping, links, OwnLink::left_out, options);
  };
  const std::optional<Scores> sums = sum();
  ASSERT_TRUE(sums);
  const auto open =
      std::count_if(sums->begin(), sums->end(), [](Score score) { return std::isnan(score.value); });
  EXPECT_LT(world().sum(open), 250);
  options.exact_work = 1000;
  EXPECT_FALSE(sum());
  options.error = 0;
  EXPECT_TRUE(sum());
}

/// The best pairs are those that scoring every pair gives, ties included.
void expect_best_pairs(const SmallNetwork& graph, const ScoreOptions& options) {
  SCOPED_TRACE(graph.describe(options));
  const Evidence evidence = graph.evidence();
  const auto scorer = make_scorer(evidence, options);
  const Matrix weights = graph.weights();
  Pairs pairs;
  const Share share = even_share(graph.size, world());
  for (Index x = share.first; x < share.last; ++x) {
    for (Index y = 0; y < graph.size; ++y) {
      const Pair pair = graph.pair(x, y);
      if (x != y && weights[x][y] == 0 && pair.source < pair.target) pairs.push_back(pair);
    }
  }
  const Scores scores = scorer->score(pairs, OwnLink::kept);
  Buffer<Prediction> all;
  for (Index pair = 0; pair < pairs.size(); ++pair) {
    if (scores[pair].value > 0) all.push_back({pairs[pair], scores[pair]});
  }
  std::sort(all.begin(), all.end());
  for (const Index top : {3U, 200U}) {
    const std::vector<Prediction> expected = first_of_all(world(), all, top);
    const std::vector<Prediction> found =
        first_of_all(world(), predict_overall(*scorer, *evidence.network, top, options), top);
    ASSERT_EQ(found.size(), top);
    for (Index place = 0; place < top; ++place) {
      EXPECT_EQ(found[place].pair, expected[place].pair) << place;
      EXPECT_NEAR(found[place].score.value, expected[place].score.value, 1e-10 * expected[place].score.value);
    }
  }
}

TEST(Hubs, NoBestPairIsLostToTheWalksThatAreSkipped) {
  std::uint64_t seed = 0;
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed}) {
    for (const char* method : {"resource-allocation", "common-neighbors"}) {
      for (const bool weighted : {false, true}) {
        ++seed;
        expect_best_pairs(skewed(kind, weighted, 300, 2000, seed), options_of(method, 4));
      }
    }
  }
  expect_best_pairs(with_hubs(GraphKind::undirected, false, 400, 2, 1), options_of("adamic-adar", 4));
}

/// Counts the scores that a sweep offers.
class Counting : public Scorer {
 public:
  explicit Counting(std::unique_ptr<Scorer> inner)
      : Scorer(inner->shared_network()), inner_(std::move(inner)) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    Counter counter(sink, offered);
    inner_->sweep(sources, counter);
  }

  std::uint64_t offered = 0;

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override { return inner_->score(pairs, own); }

 private:
  struct Counter : SweepSink {
    Counter(SweepSink& next, std::uint64_t& total) : sink(next), count(total) {}
    [[nodiscard]] double least(Index source) const override { return sink.least(source); }
    [[nodiscard]] bool wants(Index source, VertexId target, Score score) const override {
      return sink.wants(source, target, score);
    }
    bool take(Index source, VertexId target, Score score) override {
      ++count;
      return sink.take(source, target, score);
    }
    SweepSink& sink;
    std::uint64_t& count;
  };

  std::unique_ptr<Scorer> inner_;
};

/// The best partners of some sources are those that scoring all their pairs gives, ties included.
void expect_best_partners(const SmallNetwork& graph, const ScoreOptions& options) {
  constexpr Index kTop = 5;
  SCOPED_TRACE(graph.describe(options));
  const Evidence evidence = graph.evidence();
  const auto scorer = make_scorer(evidence, options);
  std::vector<VertexId> sources;
  Pairs pairs;
  for (Index x = 0; world().is_root() && x < 24; x += 2) {
    sources.push_back(graph.id(x));
    for (Index y = 0; y < graph.size; ++y) {
      if (graph.pairs_up(x, y, Sides::across)) pairs.push_back(graph.pair(x, y));
    }
  }
  const Buffer<double> linked = link_weights(*evidence.network, pairs);
  const Scores scores = scorer->score(pairs, OwnLink::kept);
  Buffer<Prediction> expected;
  for (Index pair = 0; pair < pairs.size(); ++pair) {
    if (linked[pair] == 0 && scores[pair].value > 0) expected.push_back({pairs[pair], scores[pair]});
  }
  std::sort(expected.begin(), expected.end(), BySource());
  expected = first_of_each_source(expected, kTop);
  std::vector<Prediction> found =
      world().gather_all(predict_per_vertex(*scorer, *evidence.network, kTop, sources, options));
  if (!world().is_root()) return;
  std::sort(found.begin(), found.end(), BySource());
  ASSERT_EQ(found.size(), expected.size());
  for (Index place = 0; place < found.size(); ++place) {
    EXPECT_EQ(found[place].pair, expected[place].pair) << place;
    EXPECT_NEAR(found[place].score.value, expected[place].score.value, 1e-10 * expected[place].score.value);
  }
}

TEST(Hubs, EachVertexGetsItsBestPartners) {
  std::uint64_t seed = 0;
  for (const GraphKind kind : kKinds) {
    for (const char* method : {"resource-allocation", "jaccard", "local-walk"}) {
      const ScoreOptions options = options_of(method, 4);
      if (!has_meaning(options, kind)) continue;
      for (const bool weighted : {false, true}) {
        ++seed;
        expect_best_partners(with_hubs(kind, weighted, 3000, 2 + seed % 3, seed), options);
      }
    }
  }
}

TEST(Hubs, TheirNeighboursAreNotListedForEachOther) {
  constexpr Index kSize = 2000;
  for (const char* method : {"resource-allocation", "jaccard", "local-walk"}) {
    SmallNetwork graph{GraphKind::undirected, false, kSize, {{0, 1, 1, 0}}};
    for (Index leaf = 2; leaf < kSize; ++leaf)
      graph.rows.insert(graph.rows.end(), {{0, leaf, 1, 0}, {1, leaf, 1, 0}});
    const Evidence evidence = graph.evidence();
    const ScoreOptions options = options_of(method, 4);
    Counting scorer(make_scorer(evidence, options));
    const Index found = predict_per_vertex(scorer, *evidence.network, 3, std::nullopt, options).size();
    EXPECT_EQ(world().sum(found), 3 * (kSize - 2)) << method;
    EXPECT_LT(scorer.offered, 20 * kSize) << method;
  }
}

TEST(Relay, ReachesOnlyTheRanksThatOwnANeighbour) {
  const SmallNetwork graph = with_hubs(GraphKind::undirected, false, 200, 1, 1);
  const SharedNetwork network = graph.evidence().network;
  Relay relay(*network);
  for (LocalId vertex = 0; vertex < network->owned(); ++vertex)
    relay.post(vertex, static_cast<std::uint32_t>(graph.index_of(network->id(vertex))), 1);
  std::multiset<Index> arrived;
  for (const Relay::Entry& entry : relay.deliver()) {
    EXPECT_EQ(network->id(entry.vertex), graph.id(entry.query));
    arrived.insert(entry.query);
  }
  std::set<Index> needed;
  for (const SmallNetwork::Row& row : graph.rows) {
    for (const Index end : {row.from, row.to}) {
      if (home_rank(graph.id(end), world().size()) == world().rank()) needed.insert({row.from, row.to});
    }
  }
  EXPECT_EQ(arrived, std::multiset<Index>(needed.begin(), needed.end()));
  EXPECT_TRUE(relay.deliver().empty());
}

}  // namespace
}  // namespace residua::links
