#include "subgraphs/dominant_set.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>
#include <unordered_map>

#include "subgraphs/combinatorics.hpp"
#include "subgraphs/null_model.hpp"
#include "subgraphs/search/evidence.hpp"
#include "subgraphs/search/shortlist.hpp"

namespace residua {
namespace {

/// Low enough for a few cliques together, and too high for the core of a real graph.
constexpr double kLeastDensity = 0.2;

struct Member {
  VertexId id;
  std::uint64_t degree;
};
using Members = std::vector<Member>;

/// Collective. Highest degree first.
Members busiest(const Graph& graph, std::uint64_t count) {
  Members members;
  for (const LocalId vertex : shortlist(
           graph.comm, graph.owned(), count,
           [&](LocalId each) { return static_cast<float>(graph.degree(each)); },
           [](LocalId /*each*/) { return 1U; }, [&](LocalId each) { return mix_bits(graph.ids[each]); })) {
    members.push_back({graph.ids[vertex], graph.degree(vertex)});
  }
  members = graph.comm.gather_all(members);
  std::sort(members.begin(), members.end(), [](const Member& a, const Member& b) {
    return std::tie(b.degree, a.id) < std::tie(a.degree, b.id);
  });
  return members;
}

/// For each member, its edges to those before it in the list and to those after.
struct Ties {
  std::vector<std::uint64_t> before;
  std::vector<std::uint64_t> after;
};

/// Collective.
Ties count_ties(const Graph& graph, const Members& members) {
  std::unordered_map<VertexId, LocalId> listed;
  for (LocalId place = 0; place < members.size(); ++place) listed[members[place].id] = place;
  const auto outside = narrow<LocalId>(members.size());
  Buffer<LocalId> place_of(graph.ids.size());
  std::transform(graph.ids.begin(), graph.ids.end(), place_of.begin(), [&](VertexId id) {
    const auto found = listed.find(id);
    return found == listed.end() ? outside : found->second;
  });
  Ties ties{std::vector<std::uint64_t>(outside), std::vector<std::uint64_t>(outside)};
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const LocalId place = place_of[vertex];
    if (place == outside) continue;
    for (const LocalId other : graph.neighbours(vertex)) {
      ties.before[place] += place_of[other] < place ? 1 : 0;
      ties.after[place] += place_of[other] > place && place_of[other] != outside ? 1 : 0;
    }
  }
  graph.comm.sum_each(ties.before);
  graph.comm.sum_each(ties.after);
  return ties;
}

/// A set as it grows, by role.
struct Tally {
  std::array<double, 2> size = {0, 0};
  std::array<double, 2> volume = {0, 0};
  double edges = 0;

  void add(const Member& member, std::uint64_t ties_before) {
    size[is_target(member.id) ? 1 : 0] += 1;
    volume[is_target(member.id) ? 1 : 0] += static_cast<double>(member.degree);
    edges += static_cast<double>(ties_before);
  }

  [[nodiscard]] bool dominates(const Graph& graph) const {
    const bool undirected = graph.kind == GraphKind::undirected;
    const double pairs = undirected ? size[0] * (size[0] - 1) / 2 : size[0] * size[1];
    return (undirected ? size[0] >= 3 : std::min(size[0], size[1]) >= 2) && edges >= kLeastDensity * pairs &&
           2 * edges >= static_cast<double>(graph.counts.edges);
  }

  [[nodiscard]] double modularity(const Graph& graph) const {
    const double product =
        graph.kind == GraphKind::undirected ? volume[0] * volume[0] / 4 : volume[0] * volume[1];
    return edges - product / static_cast<double>(graph.counts.edges);
  }
};

/// Collective. How many of the first members make the dominant set that exceeds its degrees by most; 0 for
/// none.
std::size_t best_prefix(const Graph& graph, const Members& members) {
  const Ties ties = count_ties(graph, members);
  std::size_t best = 0;
  double most = 0;
  Tally tally;
  for (std::size_t place = 0; place < members.size(); ++place) {
    tally.add(members[place], ties.before[place]);
    if (!tally.dominates(graph) || tally.modularity(graph) <= most) continue;
    most = tally.modularity(graph);
    best = place + 1;
  }
  return best;
}

/// Collective. Drops hubs of the rest: those with under half of the median ties in their role.
Members without_strangers(const Graph& graph, const Members& members) {
  const Ties ties = count_ties(graph, members);
  Members kept;
  for (const bool target : {false, true}) {
    std::vector<std::pair<std::uint64_t, std::size_t>> counts;
    for (std::size_t place = 0; place < members.size(); ++place) {
      if (is_target(members[place].id) == target)
        counts.emplace_back(ties.before[place] + ties.after[place], place);
    }
    std::sort(counts.begin(), counts.end());
    for (const auto& [count, place] : counts) {
      if (2 * count >= counts[counts.size() / 2].first) kept.push_back(members[place]);
    }
  }
  return kept;
}

/// Collective. Among all vertices but these, which ascend.
double expected_edges_outside(const Graph& graph, const Expectation& expectation,
                              const std::vector<VertexId>& set) {
  std::vector<double> masses(expectation.groups());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (!std::binary_search(set.begin(), set.end(), graph.ids[vertex]))
      masses[expectation.group_of(vertex)] += expectation.factor[vertex];
  }
  graph.comm.sum_each(masses);
  const Adjacency& rates = expectation.coupling;
  double expected = 0;
  for (LocalId group = 0; group < rates.rows(); ++group) {
    for (std::uint64_t entry = rates.offsets[group]; entry < rates.offsets[group + 1]; ++entry)
      expected += rates.weight(entry) * masses[group] * masses[rates.columns[entry]] / 2;
  }
  return expected;
}

}  // namespace

std::optional<AnomalousSet> find_dominant_set(const Graph& graph, const Expectation& expectation,
                                              Span<const std::uint32_t> degree, std::size_t max_size) {
  const std::uint64_t most = std::min<std::uint64_t>(max_size, (graph.counts.connected - 1) / 2);
  if (most * most < graph.counts.edges) return std::nullopt;
  Members members = busiest(graph, most);
  const std::size_t prefix = best_prefix(graph, members);
  if (prefix == 0) return std::nullopt;
  members.resize(prefix);
  members = without_strangers(graph, members);

  const Ties ties = count_ties(graph, members);
  Tally tally;
  AnomalousSet set;
  for (std::size_t place = 0; place < members.size(); ++place) {
    tally.add(members[place], ties.before[place]);
    set.vertices.push_back(members[place].id);
  }
  if (!tally.dominates(graph) || !NullModel(graph, expectation, degree).given_degrees()) return std::nullopt;
  std::sort(set.vertices.begin(), set.vertices.end());

  const double outside =
      static_cast<double>(graph.counts.edges) + tally.edges - tally.volume[0] - tally.volume[1];
  const double allowed = std::exp(kLogMisfit) * expected_edges_outside(graph, expectation, set.vertices);
  if (!(outside > allowed && allowed > 0)) return std::nullopt;
  // The degrees are given, and their order with them, so only the prefix's length and the strangers need
  // naming.
  const double naming = log_count(most) + log_count(prefix) + log_choose(prefix, members.size());
  set.log_evidence = outside * std::log(outside / allowed) - (outside - allowed) - naming;
  return set;
}

}  // namespace residua
