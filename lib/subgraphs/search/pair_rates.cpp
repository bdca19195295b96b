#include "subgraphs/search/pair_rates.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "model/edge_weights.hpp"
#include "subgraphs/combinatorics.hpp"
#include "subgraphs/null_model.hpp"

namespace residua {
namespace {

/// Collective. By local id, whether a degree is at most the geometric mean over the ends of edges in its
/// group.
Buffer<std::uint8_t> ordinary_vertices(const Graph& graph, const Halo& halo, const Expectation& pattern) {
  constexpr double kRounding = 1e-9;
  std::vector<double> ends(pattern.groups());
  std::vector<double> logs(pattern.groups());
  const auto log_degree = [&](LocalId vertex) { return log_count(std::max(1U, graph.degree(vertex))); };
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    ends[pattern.group_of(vertex)] += graph.degree(vertex);
    logs[pattern.group_of(vertex)] += graph.degree(vertex) * log_degree(vertex);
  }
  graph.comm.sum_each(ends);
  graph.comm.sum_each(logs);
  Buffer<std::uint8_t> ordinary(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const std::uint32_t group = pattern.group_of(vertex);
    ordinary[vertex] = (log_degree(vertex) - kRounding) * ends[group] <= logs[group] ? 1 : 0;
  }
  halo.extend(ordinary);
  return ordinary;
}

}  // namespace

PairRates::PairRates(const Graph& graph, const Halo& halo, const Expectation& pattern)
    : pattern_(pattern),
      factor_(pattern.factor),
      group_(pattern.group),
      only_rate_(coupling_between(pattern, 0, 0).rate) {
  group_.resize(graph.owned(), 0);
  halo.extend(factor_);
  halo.extend(group_);
  weigh_vertices(graph, halo);
}

double PairRates::rate(LocalId first, LocalId second) const {
  return pattern_.groups() > 1 ? coupling_between(pattern_, group_[first], group_[second]).rate : only_rate_;
}

// If rows fall at random, a pair expects the product of the weights that its ends send to the ordinary
// vertices, over the weight among those. Where that is in doubt, a vertex is taken to be the heavier.
void PairRates::weigh_vertices(const Graph& graph, const Halo& halo) {
  const Adjacency& all = *graph.adjacency;
  const Buffer<std::uint8_t> ordinary = ordinary_vertices(graph, halo, pattern_);
  const double unit = edge_weights(graph).mean;
  Buffer<std::uint32_t> ties(graph.owned(), 0);
  heaviness_.assign(graph.owned(), 0);
  std::array<double, 2> among_ordinary = {0, 0};
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = all.offsets[vertex]; entry < all.offsets[vertex + 1]; ++entry) {
      ties[vertex] += ordinary[all.columns[entry]];
      heaviness_[vertex] += ordinary[all.columns[entry]] * all.weights[entry] / unit;
    }
    among_ordinary[0] += ordinary[vertex] * ties[vertex];
    among_ordinary[1] += ordinary[vertex] * heaviness_[vertex];
  }
  graph.comm.sum_each(among_ordinary);
  const auto [entries, weight] = among_ordinary;
  if (weight == 0) return;
  usual_weight_ = weight / entries * unit;
  const double usual_share = std::sqrt(entries / static_cast<double>(2 * graph.counts.edges));
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double mean = (heaviness_[vertex] * entries / weight + 1) / (ties[vertex] + 1);
    heaviness_[vertex] =
        mean * std::max(1.0, ties[vertex] / (usual_share * std::max(1U, graph.degree(vertex))));
  }
  halo.extend(heaviness_);
}

}  // namespace residua
