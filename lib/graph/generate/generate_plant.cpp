#include "graph/generate/generate_plant.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bitset>
#include <cmath>
#include <functional>
#include <numeric>
#include <set>
#include <tuple>

#include "core/error.hpp"

namespace residua {
namespace {

constexpr double kMostPairs = 1 << 24;

using TimedPair = std::tuple<VertexId, VertexId, double>;
using CandidatesFor = std::function<Span<const VertexId>(const Plant&)>;

void check_plants(const std::vector<Plant>& plants, bool timed) {
  double pairs = 0;
  for (const Plant& plant : plants) {
    require_input(plant.size >= (plant.targets > 0 ? 1 : 2), "a planted set needs at least two vertices");
    require_input(plant.density > 0 && plant.density <= 1,
                  "a planted set's density must be above 0 and at most 1");
    require_input(plant.top_share > 0 && plant.top_share <= 1,
                  "the share of vertices to plant among must be above 0 and at most 1");
    require_input(timed != plant.appearances.empty(),
                  "a planted set needs times exactly when the graph has them");
    double copies = 1;
    for (const Appearance& appearance : plant.appearances) {
      require_input(appearance.share >= 0 && appearance.share <= 1,
                    "a planted set's profile must lie in 0 to 1");
      copies += appearance.share * plant.density;
    }
    pairs += copies * static_cast<double>(plant.size) *
             static_cast<double>(plant.targets > 0 ? plant.targets : plant.size);
  }
  require_input(
      pairs <= kMostPairs,
      fmt::format("the planted sets span more than {:.0f} pairs; plant fewer or smaller sets", kMostPairs));
}

/// Collective. The `count` candidates of one side with the lowest lots, which then count as taken.
std::vector<VertexId> draw_members(const Communicator& comm, Span<const VertexId> candidates,
                                   bool target_side, std::uint64_t count, RandomKey key,
                                   std::set<VertexId>& taken) {
  if (count == 0) return {};
  const auto lot = [&](VertexId id) { return key.stream(id)(); };
  const auto luckier = [&](VertexId a, VertexId b) { return lot(a) < lot(b); };
  std::vector<VertexId> best;
  std::uint64_t worst_lot = RandomStream::max();
  for (const VertexId id : candidates) {
    if (lot(id) > worst_lot || is_target(id) != target_side || taken.count(id) != 0) continue;
    best.insert(std::upper_bound(best.begin(), best.end(), id, luckier), id);
    if (best.size() > count) best.pop_back();
    if (best.size() == count) worst_lot = lot(best.back());
  }
  best = comm.gather_all(best);
  require_input(best.size() >= count,
                fmt::format("cannot plant {} vertices where only {} are free; plant fewer or smaller sets",
                            count, best.size()));
  std::sort(best.begin(), best.end(), luckier);
  best.resize(count);
  taken.insert(best.begin(), best.end());
  std::transform(best.begin(), best.end(), best.begin(), without_role);
  std::sort(best.begin(), best.end());
  return best;
}

TimedPair canonical(VertexId source, VertexId target, double time, GraphKind kind) {
  if (kind == GraphKind::undirected && target < source) std::swap(source, target);
  return {source, target, time};
}

/// Chooses the pairs that a set joins, and appends them to `rows`.
void draw_pairs(const Plant& plant, GraphKind kind, RandomStream random, PlantedSet& set,
                std::vector<TimedPair>& rows) {
  const bool block = !set.targets.empty();
  std::vector<std::pair<VertexId, VertexId>> pairs;
  for (const VertexId source : set.members) {
    for (const VertexId target : block ? set.targets : set.members) {
      if (block || source < target || (kind == GraphKind::directed && source > target)) {
        pairs.emplace_back(source, target);
      }
    }
  }
  const auto joined = [&](double share) {
    return static_cast<std::size_t>(std::llround(share * plant.density * static_cast<double>(pairs.size())));
  };
  set.edges = joined(1);
  for (std::size_t next = 0; next < set.edges; ++next) {
    std::swap(pairs[next], pairs[next + random.below(pairs.size() - next)]);
  }
  for (const Appearance& when : plant.appearances.empty() ? std::vector<Appearance>(1) : plant.appearances) {
    for (std::size_t pair = 0; pair < joined(when.share); ++pair) {
      rows.push_back(canonical(pairs[pair].first, pairs[pair].second, when.time, kind));
    }
  }
}

/// Collective. For each of the sorted `rows`, how many times the edge list has it.
std::vector<std::uint32_t> count_present(const Communicator& comm, const EdgeList& edges,
                                         const std::vector<TimedPair>& rows, GraphKind kind) {
  constexpr std::size_t kFilterBits = 1 << 16;
  std::bitset<kFilterBits> may_be_member;
  for (const auto& [source, target, time] : rows)
    may_be_member.set(source % kFilterBits).set(target % kFilterBits);
  std::vector<std::uint32_t> present(rows.size());
  for (std::size_t row = 0; row < edges.size(); ++row) {
    if (!may_be_member[edges.source[row] % kFilterBits] || !may_be_member[edges.target[row] % kFilterBits]) {
      continue;
    }
    const TimedPair pair =
        canonical(edges.source[row], edges.target[row], edges.timed ? edges.time[row] : 0, kind);
    const auto found = std::lower_bound(rows.begin(), rows.end(), pair);
    if (found != rows.end() && *found == pair) ++present[static_cast<std::size_t>(found - rows.begin())];
  }
  comm.sum_each(present);
  return present;
}

/// Collective. Rounded to single precision, so that the order of the sum does not show.
double mean_weight(const Communicator& comm, const EdgeList& edges) {
  const double total = comm.sum(std::accumulate(edges.weight.begin(), edges.weight.end(), 0.0));
  const auto rows = static_cast<double>(comm.sum<std::uint64_t>(edges.size()));
  int exponent = 0;
  const double fraction = std::frexp(total > 0 ? total / rows : 1, &exponent);
  return std::ldexp(double{static_cast<float>(fraction)}, exponent);
}

void add_missing_rows(const Communicator& comm, EdgeList& edges, std::vector<TimedPair> rows,
                      GraphKind kind) {
  std::sort(rows.begin(), rows.end());
  const std::vector<std::uint32_t> present = count_present(comm, edges, rows, kind);
  const double weight = mean_weight(comm, edges);
  const Share share = even_share(rows.size(), comm);
  for (std::size_t row = share.first; row < share.last; ++row) {
    if (present[row] != 0) continue;
    const auto& [source, target, time] = rows[row];
    edges.source.push_back(source);
    edges.target.push_back(target);
    if (edges.weighted) edges.weight.push_back(weight);
    if (edges.timed) edges.time.push_back(time);
  }
}

std::vector<PlantedSet> plant_each(const Communicator& comm, EdgeList& edges,
                                   const CandidatesFor& candidates_for, const std::vector<Plant>& plants,
                                   std::uint64_t seed, GraphKind kind) {
  check_plants(plants, edges.timed);
  const bool two_sided = kind == GraphKind::bipartite;
  std::vector<PlantedSet> sets;
  std::set<VertexId> taken;
  std::vector<TimedPair> rows;
  for (const Plant& plant : plants) {
    const RandomKey key = RandomKey(seed, "plant").branch(sets.size());
    const Span<const VertexId> candidates = candidates_for(plant);
    const std::uint64_t split_off = two_sided && plant.targets == 0 ? plant.size / 2 : 0;
    PlantedSet& set = sets.emplace_back();
    set.members = draw_members(comm, candidates, false, plant.size - split_off, key.branch(0), taken);
    set.targets = draw_members(comm, candidates, two_sided, plant.targets + split_off, key.branch(1), taken);
    draw_pairs(plant, kind, key.stream(0), set, rows);
  }
  if (!rows.empty()) add_missing_rows(comm, edges, std::move(rows), kind);
  return sets;
}

/// Collective. The owned vertices among the given share of highest degree, with all that tie with the last.
Buffer<VertexId> top_by_degree(const Graph& graph, double share) {
  const auto at_least = [&](std::uint64_t degree) {
    Buffer<VertexId> ids;
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
      if (graph.degree(vertex) >= degree) ids.push_back(graph.ids[vertex]);
    }
    return ids;
  };
  const double wanted = share * static_cast<double>(graph.counts.vertices);
  std::uint64_t threshold = 0;
  for (std::uint64_t step = share < 1 ? std::uint64_t{1} << 31 : 0; step > 0; step /= 2) {
    const auto found = graph.comm.sum<std::uint64_t>(at_least(threshold + step).size());
    if (static_cast<double>(found) >= wanted) threshold += step;
  }
  return at_least(threshold);
}

}  // namespace

std::vector<VertexId> PlantedSet::vertices() const {
  std::vector<VertexId> all(members.size() + targets.size());
  std::merge(members.begin(), members.end(), targets.begin(), targets.end(), all.begin());
  return all;
}

std::vector<PlantedSet> plant_sets(const Communicator& comm, EdgeList& edges,
                                   const std::vector<Plant>& plants, std::uint64_t seed, GraphKind kind) {
  const Graph graph = build_graph(comm, edges, kind == GraphKind::bipartite ? kind : GraphKind::undirected);
  Buffer<VertexId> candidates;
  double listed_share = 0;
  const auto candidates_for = [&](const Plant& plant) {
    if (plant.top_share != listed_share) candidates = top_by_degree(graph, plant.top_share);
    listed_share = plant.top_share;
    return Span<const VertexId>(candidates);
  };
  return plant_each(comm, edges, candidates_for, plants, seed, kind);
}

std::vector<PlantedSet> plant_sets_among(const Communicator& comm, EdgeList& edges,
                                         Span<const VertexId> candidates, const std::vector<Plant>& plants,
                                         std::uint64_t seed, GraphKind kind) {
  return plant_each(
      comm, edges, [&](const Plant& /*plant*/) { return candidates; }, plants, seed, kind);
}

}  // namespace residua
