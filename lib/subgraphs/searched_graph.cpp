#include "subgraphs/searched_graph.hpp"

#include <algorithm>
#include <unordered_map>

#include "graph/overlay.hpp"
#include "model/groups.hpp"
#include "subgraphs/search/weight_levels.hpp"

namespace residua {

Graph without_edges_inside(const Graph& graph, const std::vector<std::vector<VertexId>>& groups) {
  using Memberships = std::vector<std::size_t>;
  std::unordered_map<VertexId, Memberships> known;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    const bool has_roles = std::any_of(groups[group].begin(), groups[group].end(), is_target);
    for (const VertexId id : groups[group]) {
      known[id].push_back(group);
      if (!has_roles && graph.kind != GraphKind::undirected) known[id | kTargetBit].push_back(group);
    }
  }
  const auto shares_group = [&](const Memberships& mine, LocalId other) {
    const auto theirs = known.find(graph.ids[other]);
    return theirs != known.end() && std::find_first_of(mine.begin(), mine.end(), theirs->second.begin(),
                                                       theirs->second.end()) != mine.end();
  };
  const Adjacency& all = *graph.adjacency;
  Adjacency kept;
  kept.columns.reserve(all.columns.size());
  kept.weights.reserve(all.weights.size());
  std::uint64_t connected = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const auto mine = known.find(graph.ids[vertex]);
    for (std::uint64_t entry = all.offsets[vertex]; entry < all.offsets[vertex + 1]; ++entry) {
      if (mine != known.end() && shares_group(mine->second, all.columns[entry])) continue;
      kept.columns.push_back(all.columns[entry]);
      if (graph.weighted) kept.weights.push_back(all.weights[entry]);
    }
    kept.offsets.push_back(kept.columns.size());
    connected += kept.length(vertex) > 0 ? 1 : 0;
  }
  Graph result{graph.comm,   graph.kind, graph.weighted,
               graph.counts, graph.ids,  std::make_shared<Adjacency>(std::move(kept))};
  result.counts.edges = graph.comm.sum(result.adjacency->offsets.back()) / 2;
  result.counts.connected = graph.comm.sum(connected);
  return result;
}

Expectation refit(const Graph& graph, const Expectation& earlier) {
  Groups groups = group_by_role(graph);
  if (earlier.groups() > groups.count)
    groups = {earlier.groups() / groups.count, earlier.groups(), earlier.group};
  Buffer<double> strengths(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) strengths[vertex] = graph.strength(vertex);
  return match_group_weights(graph, std::move(strengths), std::move(groups));
}

SearchedGraph::SearchedGraph(const Graph& graph, const Expectation& expectation, const DetectOptions& options)
    : graph_(graph), expectation_(expectation) {
  const Halo halo(graph);
  if (!options.exclude.empty()) kept_ = without_edges_inside(graph, options.exclude);
  count_degrees(graph.weighted ? kept() : graph, halo);
  if (!graph.weighted || kept().counts.edges == 0) return;
  unweighted_ = reweigh(kept(), {});
  refitted_ = refit(*unweighted_, expectation);
  levelled_ = reweigh(kept(), weight_levels(kept(), halo, *refitted_));
}

std::uint32_t SearchedGraph::levels() const { return levelled_ ? top_level(*levelled_) : 0; }

void SearchedGraph::count_degrees(const Graph& graph, const Halo& halo) {
  degree_.reserve(graph.ids.size());
  degree_.resize(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) degree_[vertex] = graph.degree(vertex);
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
