#include "subgraphs/searched_graph.hpp"

#include <algorithm>
#include <unordered_map>

#include "subgraphs/null_model.hpp"
#include "subgraphs/weight_levels.hpp"

namespace residua {
namespace {

Graph with_adjacency(const Graph& graph, Adjacency adjacency, bool weighted) {
  return {graph.comm,   graph.kind, weighted,
          graph.counts, graph.ids,  std::make_shared<Adjacency>(std::move(adjacency))};
}

Graph with_weights(const Graph& graph, Buffer<double> weights, bool weighted) {
  return with_adjacency(graph, {graph.adjacency->offsets, graph.adjacency->columns, std::move(weights)},
                        weighted);
}

/// Collective.
Graph without_edges_inside(const Graph& graph, const std::vector<std::vector<VertexId>>& groups) {
  using Memberships = std::vector<std::size_t>;
  std::unordered_map<VertexId, Memberships> known;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const VertexId id : groups[group]) known[without_role(id)].push_back(group);
  }
  const auto shares_group = [&](const Memberships& mine, LocalId other) {
    const auto theirs = known.find(without_role(graph.ids[other]));
    return theirs != known.end() && std::find_first_of(mine.begin(), mine.end(), theirs->second.begin(),
                                                       theirs->second.end()) != mine.end();
  };
  const Adjacency& all = *graph.adjacency;
  Adjacency kept;
  kept.columns.reserve(all.columns.size());
  kept.weights.reserve(all.weights.size());
  std::uint64_t connected = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const auto mine = known.find(without_role(graph.ids[vertex]));
    for (std::uint64_t entry = all.offsets[vertex]; entry < all.offsets[vertex + 1]; ++entry) {
      if (mine != known.end() && shares_group(mine->second, all.columns[entry])) continue;
      kept.columns.push_back(all.columns[entry]);
      if (graph.weighted) kept.weights.push_back(all.weights[entry]);
    }
    kept.offsets.push_back(kept.columns.size());
    connected += kept.length(vertex) > 0 ? 1 : 0;
  }
  Graph result = with_adjacency(graph, std::move(kept), graph.weighted);
  result.counts.edges = graph.comm.sum(result.adjacency->offsets.back()) / 2;
  result.counts.connected = graph.comm.sum(connected);
  return result;
}

/// Collective. The expectation with the same groups that matches the degrees and the edges between groups.
Expectation refit_to_pattern(const Graph& graph, const Halo& halo, const Expectation& weights) {
  Expectation pattern{Buffer<double>(graph.owned()), weights.group, weights.coupling};
  Buffer<std::uint32_t> group = weights.group;
  group.resize(graph.owned(), 0);
  halo.extend(group);
  std::vector<double> volumes(weights.groups());
  std::vector<double> ends(weights.coupling.columns.size());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    volumes[group[vertex]] += pattern.factor[vertex] = graph.degree(vertex);
    for (const LocalId other : graph.neighbours(vertex)) {
      const std::uint32_t theirs = weights.groups() > 1 ? group[other] : 0;
      const Coupling coupling = coupling_between(weights, group[vertex], theirs);
      if (coupling.rate > 0 && group[vertex] <= theirs) ++ends[coupling.entry];
    }
  }
  graph.comm.sum_each(volumes);
  graph.comm.sum_each(ends);
  pattern.coupling.weights.clear();
  for (LocalId first = 0; first < weights.groups(); ++first) {
    for (const LocalId second : weights.coupling.row(first)) {
      pattern.coupling.weights.push_back(ends[coupling_between(weights, first, second).entry] /
                                         std::max(1.0, volumes[first] * volumes[second]));
    }
  }
  return pattern;
}

}  // namespace

SearchedGraph::SearchedGraph(const Graph& graph, const Expectation& expectation, const DetectOptions& options)
    : graph_(graph), expectation_(expectation) {
  const Halo halo(graph);
  const bool ranks_weights = graph.weighted && options.layers == 1;
  count_degrees(halo, graph.weighted && !ranks_weights);
  if (!options.exclude.empty()) kept_ = without_edges_inside(graph, options.exclude);
  if (!ranks_weights || kept().counts.edges == 0) return;
  refitted_ = refit_to_pattern(graph, halo, expectation);
  unweighted_ = with_weights(kept(), {}, false);
  levelled_ = with_weights(kept(), weight_levels(kept(), halo, *refitted_), true);
}

std::uint32_t SearchedGraph::levels() const { return levelled_ ? top_level(*levelled_) : 0; }

void SearchedGraph::count_degrees(const Halo& halo, bool by_weight) {
  degree_.reserve(graph_.ids.size());
  for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
    degree_.push_back(by_weight ? static_cast<std::uint32_t>(graph_.strength(vertex))
                                : graph_.degree(vertex));
  }
  if (graph_.kind == GraphKind::directed) {
    merged_degree_ = degree_;
    for (LocalId vertex = 0; vertex < graph_.owned(); ++vertex) {
      if (!is_target(graph_.ids[vertex])) continue;
      const std::optional<LocalId> twin = graph_.find_owned(without_role(graph_.ids[vertex]));
      if (twin) merged_degree_[vertex] = merged_degree_[*twin] = degree_[vertex] + degree_[*twin];
    }
    halo.extend(merged_degree_);
  }
  halo.extend(degree_);
}

}  // namespace residua
