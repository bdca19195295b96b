#include "subgraphs/search/evidence.hpp"

#include <gtest/gtest.h>

#include <boost/math/special_functions/binomial.hpp>
#include <cmath>
#include <map>
#include <set>

#include "subgraphs/combinatorics.hpp"
#include "subgraphs/search/level_odds.hpp"
#include "subgraphs/searched_graph.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

constexpr VertexId kSize = 9;

double choose(double n, double k) {
  return boost::math::binomial_coefficient<double>(static_cast<unsigned>(n), static_cast<unsigned>(k));
}

/// The documented formula for the vertices below kSize, from the whole graph.
double evidence_by_definition(const Rows& rows, bool given_degrees) {
  std::map<VertexId, std::set<VertexId>> graph;
  for (const Row& row : rows) {
    if (row.source == row.target) continue;
    graph[row.source].insert(row.target);
    graph[row.target].insert(row.source);
  }
  const auto degree = [&](VertexId id) { return static_cast<double>(graph[id].size()); };
  const auto n = static_cast<double>(graph.size());
  double stubs = 0;
  for (const auto& vertex : graph) stubs += degree(vertex.first);
  double edges = 0, surprise = 0, depletion = 0, shared = 0, outward = 0, outward_squares = 0;
  for (const auto& [id, neighbours] : graph) {
    double ties = 0;
    for (auto other = neighbours.begin(); other != neighbours.lower_bound(kSize); ++other, ++ties) {
      if (id >= kSize) continue;
      depletion += std::log(degree(id) / (degree(id) - ties));
      if (*other > id) continue;
      surprise -= std::log(given_degrees ? degree(id) * degree(*other) / stubs : stubs / (n * n));
      depletion += std::log(1 - 2 * edges++ / stubs);
    }
    if (id >= kSize && ties > 1) shared += ties * (ties - 1) / (degree(id) - 1);
    if (id >= kSize) continue;
    outward += degree(id) - ties;
    outward_squares += std::pow(degree(id) - ties, 2);
  }
  const double pairs = choose(kSize, 2);
  const double leak = std::max(1.5, (shared + 1) / ((outward * outward - outward_squares) / stubs + 1));
  return surprise + (given_degrees ? depletion * (1 - std::exp(-surprise / edges)) : 0) -
         edges * std::log(leak) -
         std::log(choose(pairs, edges) * pairs * choose(n, kSize) * (kSize - 1) * (kSize - 2));
}

double evidence_computed(const Graph& graph, const Expectation& expectation) {
  const SearchedGraph searched(graph, expectation, {});
  const NullModel model(graph, expectation, searched.degree());
  Neighbourhoods rows(graph, {searched.degree(), expectation.factor, expectation.group});
  SearchSpace space{model, rows};
  std::vector<Slot> pool;
  for (VertexId id = 0; id < 2 * kSize; ++id) pool.push_back(rows.slot(id));
  space.fetch(pool);
  const Patch patch(space, pool, Clue::edges);
  Evidence evidence(space, patch);
  for (Member member = 0; member < kSize; ++member) evidence.add(member);
  return evidence.bound() - evidence.leak();
}

TEST(Evidence, MatchesItsDefinition) {
  for (std::uint64_t seed = 1; seed <= 6; ++seed) {
    // The set is all of a dense part, or with larger seeds a piece that leaks.
    const Rows rows = cycle(300) + random_rows(300, 600, seed) + random_rows(kSize + seed - 1, 50, seed);
    const Graph graph = graph_of(rows);
    EXPECT_NEAR(evidence_computed(graph, fit_degree_model(graph)), evidence_by_definition(rows, true), 1e-8);
    EXPECT_NEAR(evidence_computed(graph, fit_uniform_model(graph)), evidence_by_definition(rows, false),
                1e-8);
  }
}

TEST(Evidence, PriorOverAllSetsSumsToAtMostOne) {
  constexpr std::uint64_t kVertices = 7;
  Rows rows = cycle(kVertices);
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    const Graph graph = build_graph(world(), deal(rows), kind);
    const Expectation expectation = fit_degree_model(graph);
    const NullModel model(graph, expectation, SearchedGraph(graph, expectation, {}).degree());
    const auto count = [](std::uint64_t mask) {
      return static_cast<std::uint64_t>(__builtin_popcountll(mask));
    };
    double total = 0;
    for (std::uint64_t sources = 0; sources < 1U << kVertices; ++sources) {
      for (std::uint64_t targets = 0; targets < (kind == GraphKind::undirected ? 1 : 1U << kVertices);
           ++targets) {
        const SetShape shape{count(sources) + count(targets), count(targets),
                             kind == GraphKind::directed ? count(sources & targets) : 0};
        if (model.admits(shape)) total += std::exp(-model.naming_cost(shape));
      }
    }
    EXPECT_LE(total, 1);
    EXPECT_GT(total, 0.3);
  }
}

TEST(Evidence, PriorByDegreeSumsToAtMostOneAndFavoursHubs) {
  const Graph graph = graph_of(clique(5) + path(11), alone());
  const Expectation expectation = fit_degree_model(graph);
  const NullModel model(graph, expectation, SearchedGraph(graph, expectation, {}).degree());
  double total = 0;
  for (std::uint32_t members = 0; members < 1U << graph.owned(); ++members) {
    SetShape shape;
    std::uint32_t least = graph.owned();
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      if ((members >> vertex & 1) == 0) continue;
      ++shape.size;
      least = std::min(least, graph.degree(vertex));
    }
    if (model.admits(shape)) total += std::exp(-model.naming_cost_by_degree(shape, least));
  }
  EXPECT_LE(total, 1);
  EXPECT_GT(total, 0.3);
  EXPECT_LT(model.naming_cost_by_degree({5}, 4), model.naming_cost({5}));
}

TEST(Evidence, OfLevelsAveragesAtMostOneOverAllRanksWithOrWithoutTies) {
  constexpr std::uint32_t kEdges = 64;
  for (const std::uint32_t tied : {1U, 4U, 32U}) {
    const auto level = [&](std::uint32_t place) {
      return static_cast<std::size_t>(std::ilogb(kEdges / (tied * (place / tied + 1))));
    };
    double total = 0;
    for (std::uint32_t first = 0; first < kEdges; ++first) {
      for (std::uint32_t second = 0; second < first; ++second) {
        for (std::uint32_t third = 0; third < second; ++third) {
          std::vector<std::uint32_t> counts(7);
          for (const std::uint32_t place : {first, second, third}) ++counts[level(place)];
          total += std::exp(evidence_of_levels(counts, kEdges));
        }
      }
    }
    EXPECT_LE(total / choose(kEdges, 3), 1) << tied;
    EXPECT_GT(total, 0);
  }
  for (std::uint32_t level = 1; level < 64; ++level)
    EXPECT_GE(level_odds(level, 5), level_odds(level - 1, 5));
}

TEST(Evidence, LogFactorialsAreRightBeyondTheTable) {
  double sum = 0;
  for (std::uint64_t n = 1; n <= 20000; ++n) {
    sum += std::log(n);
    ASSERT_NEAR(log_factorial(n), sum, 1e-7);
  }
}

}  // namespace
}  // namespace residua::test
