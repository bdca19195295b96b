#include "subgraphs/baselines/baselines.hpp"

#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "support/small_graphs.hpp"

namespace residua::test {
namespace {

using Vertices = std::set<VertexId>;
using Neighbours = std::map<VertexId, Vertices>;

Neighbours neighbours_of(const Rows& rows) {
  Neighbours graph;
  for (const Row& row : rows) {
    if (row.source == row.target) continue;
    graph[row.source].insert(row.target);
    graph[row.target].insert(row.source);
  }
  return graph;
}

Vertices members_of(const DenseSet& set, const Communicator& comm = world()) {
  const std::vector<VertexId> all = comm.gather_all(set.members);
  return {all.begin(), all.end()};
}

/// Deletes the edges that are too weak for k = 1, 2, ..., and returns the last k that left any, with its
/// vertices.
template <class Strength>
std::pair<double, Vertices> innermost(Neighbours graph, const Strength& strength) {
  std::pair<double, Vertices> last;
  for (std::size_t order = 1;; ++order) {
    for (bool changed = true; std::exchange(changed, false);) {
      for (auto& [vertex, others] : graph) {
        for (const VertexId other : Vertices(others)) {
          if (strength(others, graph[other]) >= order) continue;
          others.erase(other);
          graph[other].erase(vertex);
          changed = true;
        }
      }
    }
    Vertices left;
    for (const auto& [vertex, others] : graph) {
      if (!others.empty()) left.insert(vertex);
    }
    if (left.empty()) return last;
    last = {static_cast<double>(order), left};
  }
}

TEST(Baselines, CoresAndTrussesFollowTheirDefinitions) {
  const auto degree = [](const Vertices& one, const Vertices& other) {
    return std::min(one.size(), other.size());
  };
  const auto triangles = [](const Vertices& one, const Vertices& other) {
    return 2 + static_cast<std::size_t>(
                   std::count_if(one.begin(), one.end(), [&](VertexId id) { return other.count(id) > 0; }));
  };
  std::vector<Rows> cases = {path(2), star(9), biclique(7, 7) + clique(4, 20), disjoint_cliques(3, 5)};
  for (std::uint64_t seed = 0; seed < 12; ++seed) cases.push_back(random_rows(40, 60 + 50 * seed, seed));
  for (const Rows& rows : cases) {
    const Graph graph = graph_of(rows);
    const DenseSet core = run_baseline(graph, "max-core");
    EXPECT_EQ(std::pair(core.value, members_of(core)), innermost(neighbours_of(rows), degree));
    const DenseSet truss = run_baseline(graph, "max-truss");
    EXPECT_EQ(std::pair(truss.value, members_of(truss)), innermost(neighbours_of(rows), triangles));
    EXPECT_EQ(run_baseline(build_graph(world(), deal(rows), GraphKind::directed), "max-truss").value,
              truss.value);
  }
}

TEST(Baselines, PeelingReachesHalfOfTheBestDensity) {
  constexpr VertexId kVertices = 11;
  for (std::uint64_t seed = 0; seed < 6; ++seed) {
    const Rows rows = random_rows(kVertices, 25, seed);
    const Neighbours simple = neighbours_of(rows);
    const auto discount = [&](VertexId id) {
      return 0.5 / std::log(static_cast<double>(simple.at(id).size()) + 5);
    };
    for (const std::string name : {"peeling", "fraudar"}) {
      const auto density = [&](unsigned subset) {
        double weight = 0;
        for (const auto& [source, target, amount] : rows) {
          if (source != target && (subset >> source & subset >> target & 1) != 0)
            weight += amount * (name == "peeling" ? 1 : discount(source) + discount(target));
        }
        return weight / __builtin_popcount(subset);
      };
      double best = 0;
      for (unsigned subset = 1; subset < 1U << kVertices; ++subset) best = std::max(best, density(subset));
      const DenseSet found = run_baseline(build_graph(world(), deal(rows, true)), name);
      unsigned subset = 0;
      for (const VertexId id : members_of(found)) subset |= 1U << id;
      EXPECT_NEAR(found.value, density(subset), 1e-4);
      EXPECT_GE(found.value, best / 2);
    }
  }
}

TEST(Baselines, EachFindsACliqueInSparseNoiseAsOneRankDoes) {
  const Rows noise = random_rows(300, 700, 5);
  for (const std::string& name : baseline_names()) {
    EXPECT_EQ(members_of(run_baseline(graph_of(noise + clique(14, 100)), name)).size(), 14U) << name;
    EXPECT_EQ(members_of(run_baseline(graph_of(noise), name)),
              members_of(run_baseline(graph_of(noise, alone()), name), alone()));
  }
}

}  // namespace
}  // namespace residua::test
