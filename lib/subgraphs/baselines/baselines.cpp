#include "subgraphs/baselines/baselines.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "graph/edges.hpp"
#include "graph/halo.hpp"
#include "graph/overlay.hpp"
#include "graph/snapshots.hpp"
#include "subgraphs/baselines/peeling.hpp"
#include "subgraphs/baselines/truss.hpp"

namespace residua {
namespace {

/// The heaviest edge costs this much. Whole costs add up alike in any order.
constexpr double kMostCost = 1 << 24;
constexpr double kFraudarOffset = 5;

template <class Keep>
Buffer<VertexId> owned_where(const Graph& graph, const Keep& keep) {
  Buffer<VertexId> ids;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (keep(vertex)) ids.push_back(graph.ids[vertex]);
  }
  return ids;
}

/// Collective. `weights` is by entry, or empty on all ranks for ones.
DenseSet densest_by_peeling(const Graph& graph, const Buffer<double>& weights) {
  const double heaviest =
      graph.comm.max(weights.empty() ? 0 : *std::max_element(weights.begin(), weights.end()));
  const double unit = heaviest > 0 ? heaviest / kMostCost : 1;
  Buffer<std::uint32_t> costs(weights.size());
  for (std::size_t entry = 0; entry < costs.size(); ++entry)
    costs[entry] = static_cast<std::uint32_t>(std::ceil(weights[entry] / unit));
  const Peeling peeling = peel(graph, costs);
  return {peeling.best_density * unit,
          owned_where(graph, [&](LocalId vertex) { return peeling.round[vertex] >= peeling.best_round; })};
}

DenseSet greedy_peeling(const Graph& graph) { return densest_by_peeling(graph, graph.adjacency->weights); }

DenseSet fraudar(const Graph& graph) {
  const bool undirected = graph.kind == GraphKind::undirected;
  Buffer<double> shares(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double part = undirected ? 0.5 : is_target(graph.ids[vertex]) ? 1 : 0;
    shares[vertex] = part / std::log(graph.degree(vertex) + kFraudarOffset);
  }
  Halo(graph).extend(shares);
  const Adjacency& rows = *graph.adjacency;
  Buffer<double> weights(rows.columns.size());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry)
      weights[entry] = rows.weight(entry) * (shares[vertex] + shares[rows.columns[entry]]);
  }
  return densest_by_peeling(graph, weights);
}

DenseSet max_core(const Graph& graph) {
  const Peeling peeling = peel(graph, {});
  return {static_cast<double>(peeling.last_level),
          owned_where(graph, [&](LocalId vertex) { return peeling.level[vertex] == peeling.last_level; })};
}

/// Collective. `cores` holds the core numbers by local id.
Graph core_of(const Graph& graph, const Buffer<std::uint64_t>& cores, std::uint64_t least) {
  const Adjacency& rows = *graph.adjacency;
  Buffer<std::uint8_t> kept(rows.columns.size(), 0);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (cores[vertex] < least) continue;
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry)
      kept[entry] = cores[rows.columns[entry]] >= least ? 1 : 0;
  }
  return select_edges(graph, kept);
}

/// A k-truss lies within the (k - 1)-core. So the truss of the innermost core, which is quick to find, rules
/// out most of the graph.
DenseSet max_truss(const Graph& graph) {
  if (graph.kind == GraphKind::directed) return max_truss(build_graph(graph.comm, rows_of(graph)));
  Peeling peeling = peel(graph, {});
  Halo(graph).extend(peeling.level);
  DenseSet inner = innermost_truss(core_of(graph, peeling.level, peeling.last_level), 2);
  const auto order = static_cast<std::uint32_t>(inner.value);
  return order > peeling.last_level ? std::move(inner)
                                    : innermost_truss(core_of(graph, peeling.level, order - 1), order);
}

struct Baseline {
  std::string_view name;
  DenseSet (*run)(const Graph&);
};

constexpr std::array kBaselines = {
    Baseline{"peeling", greedy_peeling},
    Baseline{"fraudar", fraudar},
    Baseline{"max-core", max_core},
    Baseline{"max-truss", max_truss},
};

}  // namespace

std::vector<std::string> baseline_names() {
  std::vector<std::string> names;
  for (const Baseline& baseline : kBaselines) names.emplace_back(baseline.name);
  return names;
}

DenseSet run_baseline(const Graph& graph, const std::string& name) {
  const auto* found = std::find_if(kBaselines.begin(), kBaselines.end(),
                                   [&](const Baseline& each) { return each.name == name; });
  require_input(found != kBaselines.end(),
                "there is no baseline \"" + name + "\"; see --help for the choices");
  return graph.counts.edges == 0 ? DenseSet() : found->run(graph);
}

}  // namespace residua
