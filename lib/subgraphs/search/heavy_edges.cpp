#include "subgraphs/search/heavy_edges.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "subgraphs/combinatorics.hpp"
#include "subgraphs/search/weight_levels.hpp"

namespace residua {
namespace {

constexpr double kLeastLogRatio = 3;
constexpr std::size_t kPoolNeighbours = 48;

Excess excess_at(const Graph& graph, LocalId vertex, std::vector<std::uint32_t>& counts) {
  const Adjacency& levels = *graph.adjacency;
  std::fill(counts.begin(), counts.end(), 0);
  for (std::uint64_t entry = levels.offsets[vertex]; entry < levels.offsets[vertex + 1]; ++entry) {
    ++counts[static_cast<std::size_t>(levels.weights[entry])];
  }
  return heaviest_excess(counts);
}

/// The vertex, and then its neighbours at or above the level, heaviest first.
Pool heaviest_neighbours(const Graph& graph, LocalId vertex, std::uint32_t level) {
  const Adjacency& levels = *graph.adjacency;
  std::vector<std::pair<double, VertexId>> heavy;
  for (std::uint64_t entry = levels.offsets[vertex]; entry < levels.offsets[vertex + 1]; ++entry) {
    if (levels.weights[entry] >= level)
      heavy.emplace_back(-levels.weights[entry], graph.ids[levels.columns[entry]]);
  }
  std::sort(heavy.begin(), heavy.end());
  heavy.resize(std::min(heavy.size(), kPoolNeighbours));
  Pool pool{{graph.ids[vertex]}, 2, true};
  for (const auto& neighbour : heavy) pool.vertices.push_back(neighbour.second);
  return pool;
}

}  // namespace

Excess heaviest_excess(Span<const std::uint32_t> counts) {
  const double all = std::accumulate(counts.begin(), counts.end(), 0U);
  Excess best{0, kLeastLogRatio};
  double heavy = 0;
  for (auto level = static_cast<std::uint32_t>(counts.size() - 1); level > 0; --level) {
    heavy += counts[level];
    if (counts[level] == 0 || heavy < 2) continue;
    const double log_ratio = binomial_excess(heavy, all, 1 / static_cast<double>(std::uint64_t{1} << level));
    if (log_ratio > best.log_ratio) best = {level, log_ratio};
  }
  return best;
}

std::vector<Lead> heavy_leads(const Graph& graph) {
  std::vector<Lead> leads;
  std::vector<std::uint32_t> counts(top_level(graph) + 1);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const Excess excess = excess_at(graph, vertex, counts);
    if (excess.level == 0) continue;
    const std::vector<VertexId> pool = heaviest_neighbours(graph, vertex, excess.level).vertices;
    leads.push_back({pool[0], pool[1], *std::min_element(pool.begin(), pool.end()),
                     static_cast<float>(excess.log_ratio)});
  }
  return leads;
}

Pool heavy_pool(const Graph& graph, VertexId vertex) {
  const std::optional<LocalId> local = graph.find_owned(vertex);
  if (!local) return {};
  std::vector<std::uint32_t> counts(top_level(graph) + 1);
  return heaviest_neighbours(graph, *local, excess_at(graph, *local, counts).level);
}

}  // namespace residua
