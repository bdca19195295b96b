#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "core/error.hpp"
#include "graph/edges.hpp"
#include "graph/generate/generate.hpp"
#include "graph/snapshots.hpp"
#include "model/noise/feature_space.hpp"
#include "model/noise/fusion.hpp"
#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using Pair = std::pair<VertexId, VertexId>;
using Edges = std::map<Pair, double>;

/// All ranks' rows, which must be distinct.
Edges gather(const EdgeList& rows, const Communicator& comm = world()) {
  const std::vector<VertexId> sources = comm.gather_all(rows.source);
  const std::vector<VertexId> targets = comm.gather_all(rows.target);
  const std::vector<double> weights = comm.gather_all(rows.weight);
  Edges edges;
  for (std::size_t row = 0; row < sources.size(); ++row)
    edges[{sources[row], targets[row]}] = rows.weighted ? weights[row] : 1;
  EXPECT_EQ(edges.size(), sources.size());
  return edges;
}

Edges without(Edges edges, const Edges& others) {
  for (const auto& other : others) edges.erase(other.first);
  return edges;
}

std::map<VertexId, double> degrees_of(const Edges& edges) {
  std::map<VertexId, double> degrees;
  for (const auto& [pair, weight] : edges) {
    ++degrees[pair.first];
    ++degrees[pair.second];
  }
  return degrees;
}

Graph random_graph(GraphKind kind, bool weighted = false, const Communicator& comm = world()) {
  GeneratorOptions options;
  options.scale = 9;
  options.kind = kind;
  options.weighted = weighted;
  return build_graph(comm, generate_graph(comm, options).edges, kind);
}

TEST(Corruption, MakesTheErrorAskedForAndTheSameOnAnyRanks) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    const bool weighted = kind == GraphKind::directed;
    const Graph graph = random_graph(kind, weighted);
    const Graph whole = random_graph(kind, weighted, alone());
    const Edges truth = gather(rows_of(graph));
    for (const std::string& name : mechanism_names()) {
      SCOPED_TRACE(name + " " + std::string(name_of(kind)));
      const CorruptionOptions options{mechanism_named(name), kind == GraphKind::bipartite ? 0.6 : 0.2};
      const Observation observation = corrupt_graph(graph, options);
      const Edges seen = gather(observation.edges);
      EXPECT_EQ(observation.counts.missing, without(truth, seen).size());
      EXPECT_EQ(observation.counts.spurious, without(seen, truth).size());
      EXPECT_NEAR(observation.counts.error(), options.error, 0.005);
      EXPECT_TRUE(seen == gather(corrupt_graph(whole, options).edges, alone()));
      const GraphCounts counts = build_graph(world(), observation.edges, kind).counts;
      EXPECT_EQ(counts.edges, seen.size());
      EXPECT_EQ(counts.vertices, graph.counts.vertices);
      EXPECT_TRUE(std::all_of(seen.begin(), seen.end(), [&](const auto& edge) {
        return truth.count(edge.first) == 0 ? edge.second >= 1 : truth.at(edge.first) == edge.second;
      }));
    }
  }
}

TEST(Corruption, FlipsFallUniformlyOrByDegree) {
  const Graph graph = random_graph(GraphKind::undirected);
  const Edges truth = gather(rows_of(graph));
  std::map<VertexId, double> degrees = degrees_of(truth);
  const auto mean_end = [&](const Edges& edges) {
    double sum = 0;
    for (const auto& [pair, weight] : edges) sum += degrees[pair.first] + degrees[pair.second];
    return sum / static_cast<double>(2 * edges.size());
  };
  const auto invented = [&](Mechanism mechanism) {
    return without(gather(corrupt_graph(graph, {mechanism, 0.5}).edges), truth);
  };
  EXPECT_NEAR(mean_end(invented(Mechanism::uniform)), 10, 0.7);
  EXPECT_NEAR(mean_end(invented(Mechanism::degree)) / mean_end(truth), 1, 0.12);
}

TEST(Corruption, SamplesOfVerticesAreInducedAndFollowedLinksAreNot) {
  const Graph graph = random_graph(GraphKind::undirected);
  const Edges truth = gather(rows_of(graph));
  const auto missed_inside = [&](const CorruptionOptions& options) {
    const Edges seen = gather(corrupt_graph(graph, options).edges);
    EXPECT_TRUE(without(seen, truth).empty());
    const std::map<VertexId, double> present = degrees_of(seen);
    const Edges missed = without(truth, seen);
    return std::count_if(missed.begin(), missed.end(), [&](const auto& edge) {
      return present.count(edge.first.first) + present.count(edge.first.second) == 2;
    });
  };
  EXPECT_EQ(missed_inside({Mechanism::vertex}), 0);
  EXPECT_EQ(missed_inside({Mechanism::snowball, 0.2, 0, true}), 0);
  EXPECT_GT(missed_inside({Mechanism::snowball}), 0);
}

TEST(Corruption, ASnowballStaysInTheComponentsOfItsSeeds) {
  const Graph graph = graph_of(disjoint_cliques(50, 6));
  std::set<VertexId> cliques;
  for (const auto& edge : gather(corrupt_graph(graph, {Mechanism::snowball, 0.96, 4}).edges))
    cliques.insert(edge.first.first / 6);
  EXPECT_THAT(cliques.size(), testing::AllOf(testing::Ge(2U), testing::Le(4U)));
  EXPECT_THROW(corrupt_graph(graph, {Mechanism::snowball, 0.2, 4}), SharedError);
  EXPECT_NEAR(corrupt_graph(graph, {Mechanism::snowball, 0.05}).counts.error(), 0.05, 0.005);
}

TEST(Corruption, CopesWithTinyGraphsAndExtremeErrors) {
  for (const Rows& rows : {path(2), clique(4), star(40)}) {
    const Graph graph = graph_of(rows);
    for (const std::string& name : mechanism_names()) {
      EXPECT_EQ(gather(corrupt_graph(graph, {mechanism_named(name), 0}).edges), gather(rows_of(graph)));
      EXPECT_GT(corrupt_graph(graph, {mechanism_named(name), 1}).counts.error(), 0.6) << name;
    }
  }
}

TEST(Lookalikes, AreThePairsThatAComparisonOfAllFinds) {
  const RandomKey key(3, "features");
  const auto place = [&](VertexId id) {
    RandomStream random = key.stream(id);
    return std::array{random.uniform(), random.uniform(), random.uniform()};
  };
  const Graph graph = graph_of(cycle(300));
  for (const double radius : {0.05, 0.2, 1.1}) {
    std::vector<Pair> expected;
    for (const VertexId id : graph.owned_ids()) {
      const auto [x, y, z] = place(id);
      for (VertexId other = 0; other < 300; ++other) {
        const auto [u, v, w] = place(other);
        if (other != id && std::hypot(x - u, y - v, z - w) < radius) expected.emplace_back(id, other);
      }
    }
    std::vector<Pair> found;
    for (const Lookalike& each : find_lookalikes(graph, key, radius))
      found.emplace_back(each.vertex, each.other);
    EXPECT_TRUE(found == expected) << radius;
  }
}

TEST(Fusion, TheSumWeighsEachObservation) {
  const std::vector<Graph> seen = {build_graph(world(), deal({{0, 1, 2}, {1, 2, 4}}, true)),
                                   graph_of({{2, 1}, {7, 2}, {9, 9}})};
  const Fusion fusion = fuse_graphs(seen, {FusionMethod::sum, {3, 1}});
  EXPECT_EQ(gather(fusion.edges), (Edges{{{0, 1}, 1.5}, {{1, 2}, 3.25}, {{2, 7}, 0.25}}));
  EXPECT_EQ(fusion.disagreement, 0.5);
  EXPECT_THAT(world().gather_all(fusion.edges.declared), testing::UnorderedElementsAre(0, 1, 2, 7, 9));
  EXPECT_THROW(fuse_graphs(seen, {FusionMethod::sum, {1, 2, 3}}), SharedError);
  EXPECT_THROW(fuse_graphs({seen[0]}, {}), SharedError);
}

/// A path with `extra` edges. It gives the observations something to agree on.
Graph path_with(const std::vector<Pair>& extra, GraphKind kind, const Communicator& comm = world()) {
  std::vector<Pair> pairs = extra;
  for (VertexId vertex = 100; vertex < 400; ++vertex) pairs.emplace_back(vertex, vertex + 1);
  EdgeList rows;
  for (std::size_t row = 0; comm.is_root() && row < pairs.size(); ++row) {
    rows.source.push_back(pairs[row].first);
    rows.target.push_back(pairs[row].second);
  }
  return build_graph(comm, std::move(rows), kind);
}

// Vertex 1 has twelve neighbours, and the second observation gives six of them to vertex 2. Vertices 3 and 4
// really share theirs.
TEST(Fusion, EdgesOfAConfusedVertexGoBackToIt) {
  for (const GraphKind kind : {GraphKind::undirected, GraphKind::directed, GraphKind::bipartite}) {
    std::vector<Pair> truth = {{2, 150}};
    std::vector<Pair> mistaken = truth;
    for (VertexId other = 200; other < 260; other += 5) {
      truth.insert(truth.end(), {{1, other}, {3, other + 1}, {4, other + 1}});
      mistaken.insert(mistaken.end(), {{other % 2 == 0 ? 2 : 1, other}, {3, other + 1}, {4, other + 1}});
    }
    const std::vector<Graph> seen = {path_with(truth, kind), path_with(mistaken, kind)};
    const Fusion fusion = fuse_graphs(seen, {});
    EXPECT_EQ(gather(fusion.edges), gather(rows_of(seen[0])));
    EXPECT_EQ(fusion.confused_pairs, 1U);
    EXPECT_EQ(fusion.moved_ends, 6U);
    FusionOptions keeping;
    keeping.keep_confused = true;
    EXPECT_EQ(gather(fuse_graphs(seen, keeping).edges).size(), seen[0].counts.edges + 6);
  }
}

TEST(Fusion, ASampleOfVerticesConfusesNone) {
  std::vector<Pair> first;
  std::vector<Pair> second;
  for (VertexId other = 200; other < 260; other += 5) {
    first.emplace_back(1, other);
    second.emplace_back(2, other);
  }
  EXPECT_EQ(
      fuse_graphs({path_with(first, GraphKind::undirected), path_with(second, GraphKind::undirected)}, {})
          .confused_pairs,
      0U);
}

TEST(Fusion, FindsTheSameConfusionsOnAnyRanksAndOnlyWhereThereAreAny) {
  const auto fuse = [](const Communicator& comm, Mechanism mechanism, bool keep) {
    GeneratorOptions generator;
    generator.scale = 11;
    const Graph graph = build_graph(comm, generate_graph(comm, generator).edges);
    FusionOptions options;
    options.keep_confused = keep;
    return fuse_graphs({graph, build_graph(comm, corrupt_graph(graph, {mechanism, 0.2}).edges)}, options);
  };
  const Fusion fusion = fuse(world(), Mechanism::similarity, false);
  const Edges fused = gather(fusion.edges);
  EXPECT_EQ(fused, gather(fuse(alone(), Mechanism::similarity, false).edges, alone()));
  EXPECT_GT(fusion.confused_pairs, 20U);
  EXPECT_LT(fused.size() + 200, gather(fuse(world(), Mechanism::similarity, true).edges).size());
  EXPECT_EQ(fuse(world(), Mechanism::degree, false).confused_pairs, 0U);
}

/// Among the pairs that are in doubt, as many must be true as the posterior says.
TEST(Fusion, ThePosteriorIsCalibrated) {
  GeneratorOptions generator;
  generator.family = GraphFamily::erdos_renyi;
  const Graph graph = build_graph(world(), generate_graph(world(), generator).edges);
  const Edges truth = gather(rows_of(graph));
  for (const auto& [first, second] :
       {std::pair{Mechanism::deletion, Mechanism::degree}, std::pair{Mechanism::vertex, Mechanism::uniform},
        std::pair{Mechanism::snowball, Mechanism::similarity}}) {
    const std::vector<Graph> seen = {build_graph(world(), corrupt_graph(graph, {first, 0.3}).edges),
                                     build_graph(world(), corrupt_graph(graph, {second, 0.3}).edges)};
    const Edges fused = gather(fuse_graphs(seen, {FusionMethod::bayes, {}, {first, second}, {0.3}}).edges);
    double doubtful = 0;
    double excess = 0;
    for (const auto& [pair, probability] : fused) {
      if (probability == 1) {
        EXPECT_EQ(truth.count(pair), 1U);
      } else {
        doubtful += 1;
        excess += probability - static_cast<double>(truth.count(pair));
      }
    }
    EXPECT_GT(doubtful, 1000);
    EXPECT_NEAR(excess / doubtful, 0, 0.08) << name_of(first);
  }
}

}  // namespace
}  // namespace residua::test
