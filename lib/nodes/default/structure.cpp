#include "nodes/default/structure.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <numeric>
#include <utility>

#include "nodes/default/stray_edges.hpp"
#include "nodes/default/surprise.hpp"

namespace residua::nodes {
namespace {

/// The share of its evidence that the most natural set keeps.
constexpr double kLeastShare = 0.05;
/// Evidence per member counts by its logarithm beyond about this, since that of natural sets has a heavy
/// tail.
constexpr double kKnee = 2;
/// Where there are more sets than this, the rest are what is usual in the graph, and get their mere rank.
constexpr std::size_t kMostRareSets = 32;

/// Collective. For so many edges to random vertices, chosen by degree: the share that reach one which no
/// other does.
std::vector<double> lone_shares_by_chance(const links::Network& network, std::vector<double> edges) {
  // The edge ends at vertices of each degree, to the nearest half octave.
  std::array<double, 65> ends{};
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    const double degree = network.degree(vertex);
    if (degree > 0) ends.at(static_cast<std::size_t>(std::lround(2 * std::log2(degree)))) += degree;
  }
  network.comm().sum_each(ends);
  const double all = std::accumulate(ends.begin(), ends.end(), 0.0);
  for (double& count : edges) {
    double lone = 0;
    for (std::size_t size = 0; size < ends.size(); ++size)
      lone += ends[size] * std::exp(-count * std::exp2(static_cast<double>(size) / 2) / all);
    count = lone / all;
  }
  return edges;
}

/// Collective. For each set, how many of its edges to the outside reach a vertex which no other does, as a
/// share of what chance would give. It is 1 for a set of strangers, and near 0 for a community or a set with
/// no such edges.
std::vector<double> lone_shares(const links::Network& network, const std::vector<AnomalousSet>& sets) {
  Buffer<std::uint64_t> entries;
  std::vector<bool> is_member(network.graph().ids.size());
  for (LocalId set = 0; set < sets.size(); ++set) {
    for (const VertexId id : sets[set].vertices) {
      const LocalId vertex = network.finder()(id);
      if (vertex == links::kAbsent) continue;
      entries.push_back(pack_entry(vertex, set));
      is_member[vertex] = true;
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
      if (!is_member[neighbour]) continue;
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
  const std::vector<double> by_chance = lone_shares_by_chance(network, outward);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const double expected =
        by_chance[set] * outward[set] + static_cast<double>(sets[set].vertices.size()) / 2;
    lone[set] = std::min(1.0, lone[set] / expected);
  }
  return lone;
}

}  // namespace

StructureEvidence test_membership(const links::Network& network, const std::vector<AnomalousSet>& sets,
                                  const StructureEvidence& strays) {
  const std::vector<double> lone = lone_shares(network, sets);
  const auto stray_ends =
      network.comm().sum(std::accumulate(strays.detail.begin(), strays.detail.end(), 0.0));
  const double stray_share = stray_ends / 2 / static_cast<double>(network.graph().counts.edges);
  const double kept = std::max(kLeastShare, std::pow(stray_share, 4));
  Buffer<double> best(network.owned(), 0.0);
  Buffer<std::uint32_t> places(network.owned(), 0);
  std::vector<double> strengths(kMostRareSets + 1);
  for (std::uint32_t set = 0; set < sets.size(); ++set) {
    const double evidence = sets[set].log_evidence / static_cast<double>(sets[set].vertices.size()) *
                            (kept + (1 - kept) * lone[set] * lone[set]);
    const double strength = strengths.emplace_back(std::log1p(std::max(0.0, evidence) / kKnee));
    for (const VertexId id : sets[set].vertices) {
      const LocalId vertex = network.find_owned(id);
      if (vertex == links::kAbsent || strength <= best[vertex]) continue;
      best[vertex] = strength;
      places[vertex] = set + 1;
    }
  }
  const auto common = strengths.begin() + kMostRareSets;
  std::nth_element(strengths.begin(), common, strengths.end(), std::greater());
  return {surprise_of(network.graph(), std::move(best), {0.25, TailFit::far, *common}), std::move(places)};
}

StructureEvidence test_stray_edges(const links::Network& network) {
  Buffer<std::uint32_t> counts = count_stray_edges(network);
  // A few stray edges are nothing, even in a graph that has hardly any.
  Buffer<double> sizes = network.by_owned([&](LocalId vertex) { return std::log(counts[vertex] + 3.0); });
  // Degrees often have a heavier tail than their body shows, and hubs are no anomaly.
  const double least_scale = std::max(0.15, scale_of_tail(network.graph(), sizes));
  return {surprise_of(network.graph(), std::move(sizes), {least_scale, TailFit::far}), std::move(counts)};
}

}  // namespace residua::nodes
