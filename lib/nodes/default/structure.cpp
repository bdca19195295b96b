#include "nodes/default/structure.hpp"

#include <algorithm>
#include <cmath>

#include "core/exchange.hpp"
#include "links/merging.hpp"
#include "links/methods.hpp"
#include "nodes/default/surprise.hpp"

namespace residua::nodes {
namespace {

/// The share of its evidence that the most natural set keeps.
constexpr double kLeastShare = 0.05;
constexpr double kEdgesPerRound = 1 << 21;

/// Collective. For each set, the share of its edges to the outside that reach a vertex which no other does.
std::vector<double> lone_shares(const links::Network& network, const std::vector<AnomalousSet>& sets) {
  Buffer<std::uint64_t> entries;
  for (LocalId set = 0; set < sets.size(); ++set) {
    for (const VertexId id : sets[set].vertices) {
      if (const LocalId vertex = network.finder()(id); vertex != links::kAbsent)
        entries.push_back(pack_entry(vertex, set));
    }
  }
  const Adjacency sets_of =
      compress(std::move(entries), {}, narrow<LocalId>(network.graph().ids.size()), false);
  std::vector<double> lone(sets.size());
  std::vector<double> outward(sets.size());
  std::vector<std::uint32_t> edges_into(sets.size());
  std::vector<LocalId> touched;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    for (const LocalId neighbour : network.graph().neighbours(vertex)) {
      for (const LocalId set : sets_of.row(neighbour)) {
        if (edges_into[set]++ == 0) touched.push_back(set);
      }
    }
    for (const LocalId set : sets_of.row(vertex)) edges_into[set] = 0;
    for (const LocalId set : touched) {
      lone[set] += edges_into[set] == 1 ? 1 : 0;
      outward[set] += std::exchange(edges_into[set], 0);
    }
    touched.clear();
  }
  network.comm().sum_each(lone);
  network.comm().sum_each(outward);
  for (std::size_t set = 0; set < sets.size(); ++set)
    lone[set] /= outward[set] + static_cast<double>(sets[set].vertices.size()) / 2;
  return lone;
}

/// Collective. Products of tiny weights would hide a triangle.
links::SharedNetwork without_weights(const links::SharedNetwork& network) {
  if (!network->graph().weighted) return network;
  Graph graph = network->graph();
  graph.adjacency =
      std::make_shared<const Adjacency>(Adjacency{graph.adjacency->offsets, graph.adjacency->columns, {}});
  graph.weighted = false;
  return std::make_shared<const links::Network>(std::move(graph));
}

/// Collective. Takes the edges whose ends have a common neighbour off the counts of both.
void discount_triangles(const links::SharedNetwork& network, Buffer<std::uint32_t>& counts) {
  const Communicator& comm = network->comm();
  links::ScoreOptions options;
  options.method = "common-neighbors";
  const std::unique_ptr<links::Scorer> scorer = links::make_scorer({network}, options);
  const auto count_run = [&](std::size_t first, std::size_t last) {
    links::Pairs edges;
    for (auto vertex = static_cast<LocalId>(first); vertex < last; ++vertex) {
      for (const LocalId neighbour : network->graph().neighbours(vertex)) {
        if (network->id(vertex) < network->id(neighbour))
          edges.push_back({network->id(vertex), network->id(neighbour)});
      }
    }
    const links::Scores shared = scorer->score(edges, links::OwnLink::kept);
    Buffer<VertexId> ends;
    for (std::size_t edge = 0; edge < edges.size(); ++edge) {
      if (shared[edge].value > 0) ends.insert(ends.end(), {edges[edge].source, edges[edge].target});
    }
    const Router router(comm, ends.size(),
                        [&](std::size_t end) { return home_rank(ends[end], comm.size()); });
    for (const VertexId id : router.send(ends)) --counts[network->find_owned(id)];
  };
  links::for_each_run(
      comm, network->owned(), kEdgesPerRound,
      [&](std::size_t vertex) { return network->degree(static_cast<LocalId>(vertex)); }, count_run);
}

}  // namespace

StructureEvidence test_membership(const links::Network& network, const std::vector<AnomalousSet>& sets) {
  const std::vector<double> lone = lone_shares(network, sets);
  Buffer<double> best(network.owned(), 0.0);
  Buffer<std::uint32_t> places(network.owned(), 0);
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    const double strength = sets[set].log_evidence / static_cast<double>(sets[set].vertices.size()) *
                            (kLeastShare + lone[set] * lone[set]);
    for (const VertexId id : sets[set].vertices) {
      const LocalId vertex = network.find_owned(id);
      if (vertex == links::kAbsent || strength <= best[vertex]) continue;
      best[vertex] = strength;
      places[vertex] = set + 1;
    }
  }
  return {surprise_of(network.graph(), std::move(best), 1), std::move(places)};
}

StructureEvidence test_stray_edges(const links::SharedNetwork& network) {
  Buffer<std::uint32_t> counts(network->owned());
  for (LocalId vertex = 0; vertex < network->owned(); ++vertex) counts[vertex] = network->degree(vertex);
  if (network->graph().kind == GraphKind::undirected) discount_triangles(without_weights(network), counts);
  // A few stray edges are nothing, even in a graph that has hardly any.
  Buffer<double> sizes = network->by_owned([&](LocalId vertex) { return std::log(counts[vertex] + 3.0); });
  return {surprise_of(network->graph(), std::move(sizes), 0.15), std::move(counts)};
}

}  // namespace residua::nodes
