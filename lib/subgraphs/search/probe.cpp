#include "subgraphs/search/probe.hpp"

#include <algorithm>
#include <cmath>

#include "core/merging.hpp"
#include "subgraphs/combinatorics.hpp"
#include "subgraphs/search/shortlist.hpp"

namespace residua {
namespace {

/// A partner with lower log odds than this is not worth keeping.
constexpr double kFaint = -3;
constexpr std::size_t kPoolPartners = 32;
constexpr std::size_t kPoolNeighbours = 48;

/// The budget, in entries fetched. A step along a row that is already here is cheaper by `kStepsPerFetch`.
constexpr std::uint64_t kLeastFetches = std::uint64_t{1} << 21;
constexpr std::uint64_t kShareOfLargeGraph = 32;
constexpr std::uint64_t kStepsPerFetch = 16;

template <class Item, class Before>
void keep_first(std::vector<Item>& items, std::size_t count, const Before& before) {
  std::stable_sort(items.begin(), items.end(), before);
  items.resize(std::min(count, items.size()));
}

}  // namespace

Prober::Prober(const NullModel& model, Neighbourhoods& rows, std::uint32_t hub_degree)
    : model_(model), rows_(rows), hub_degree_(hub_degree), log_stubs_(std::log(model.merged_stubs())) {}

void Prober::walk(Slot middle, Slot vertex) {
  const auto rarity = static_cast<float>(log_stubs_ - log_count(rows_.degree(middle)));
  for (const Slot other : rows_.row(middle).neighbours) {
    Paths& paths = paths_[other];
    paths.rarity += rarity;
    if (++paths.count == 2 && other != vertex) reached_twice_.push_back(other);
  }
}

// A partner's log odds are the surprise of its edges to the vertex and its neighbours, less the cost of
// naming those edges and the partner, who is cheaper to name if a neighbour too.
void Prober::find_partners(Slot vertex) {
  std::vector<Slot> middles = {vertex};
  for (const Slot other : rows_.row(vertex).neighbours) {
    if (rows_.degree(other) <= hub_degree_) middles.push_back(other);
  }
  reached_twice_.clear();
  for (const Slot middle : middles) walk(middle, vertex);
  const double stranger = log_count(model_.connected());
  const auto discount = static_cast<float>(stranger - log_count(middles.size()));
  for (const Slot other : rows_.row(vertex).neighbours) paths_[other].rarity += discount;

  partners_.clear();
  for (const Slot other : reached_twice_) {
    const Paths paths = paths_[other];
    const double log_odds = paths.rarity - paths.count * log_count(rows_.degree(other)) -
                            log_choose(middles.size(), paths.count) - stranger;
    if (log_odds > kFaint) partners_.push_back({other, static_cast<float>(log_odds)});
  }
  for (const Slot middle : middles) {
    for (const Slot other : rows_.row(middle).neighbours) paths_[other] = {};
  }
}

Lead Prober::judge(Slot vertex) const {
  const Partner best = *std::max_element(partners_.begin(), partners_.end(),
                                         [](Partner a, Partner b) { return a.log_odds < b.log_odds; });
  Lead lead{rows_.id(vertex), rows_.id(best.slot), rows_.id(vertex), 0};
  for (const Partner& partner : partners_) {
    lead.score += std::max(partner.log_odds, 0.0F) + std::log1p(std::exp(-std::abs(partner.log_odds)));
    if (partner.log_odds > best.log_odds / 2) lead.family = std::min(lead.family, rows_.id(partner.slot));
  }
  lead.score /= static_cast<float>(rows_.degree(vertex) + model_.mean_degree());
  return lead;
}

std::vector<Lead> Prober::probe(Span<const VertexId> vertices) {
  std::vector<Slot> starts;
  for (const VertexId vertex : vertices) starts.push_back(rows_.slot(vertex));
  rows_.fetch(starts);
  std::vector<Slot> middles;
  for (const Slot start : starts) {
    for (const Slot other : rows_.row(start).neighbours) {
      if (rows_.degree(other) <= hub_degree_) middles.push_back(other);
    }
  }
  rows_.fetch(middles);
  paths_.resize(rows_.slots());
  std::vector<Lead> leads;
  for (const Slot start : starts) {
    find_partners(start);
    if (!partners_.empty()) leads.push_back(judge(start));
  }
  return leads;
}

Pool Prober::pool(VertexId vertex) {
  const Slot start = rows_.slot(vertex);
  find_partners(start);
  keep_first(partners_, kPoolPartners, [](Partner a, Partner b) { return a.log_odds > b.log_odds; });
  std::vector<Slot> members = {start};
  for (const Partner& partner : partners_) members.push_back(partner.slot);

  for (const Slot member : members) paths_[member].count = 1;
  std::vector<Partner> shared;
  for (const Slot middle : rows_.row(start).neighbours) {
    if (paths_[middle].count > 0 || rows_.degree(middle) > hub_degree_) continue;
    float ties = 0;
    for (const Slot other : rows_.row(middle).neighbours) ties += static_cast<float>(paths_[other].count);
    if (ties > 1)
      shared.push_back({middle, ties * static_cast<float>(log_stubs_ - log_count(rows_.degree(middle)))});
  }
  for (const Slot member : members) paths_[member] = {};
  keep_first(shared, kPoolNeighbours, [](Partner a, Partner b) { return a.log_odds > b.log_odds; });
  for (const Partner& neighbour : shared) members.push_back(neighbour.slot);

  std::vector<VertexId> ids;
  for (const Slot member : members) ids.push_back(rows_.id(member));
  return pool_in_roles(ids, model_.kind());
}

std::vector<VertexId> vertices_to_probe(const Graph& graph, Span<const std::uint32_t> degree,
                                        Span<const float> squared_norms, std::uint32_t hub_degree,
                                        std::uint64_t edges) {
  const std::uint64_t entries = 2 * graph.counts.edges;
  const auto mean_degree = static_cast<float>(entries) / static_cast<float>(graph.counts.connected);
  std::uint64_t steps = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (degree[vertex] <= hub_degree) steps += std::uint64_t{graph.degree(vertex)} * graph.degree(vertex);
  }
  const auto key = [&](LocalId vertex) {
    if (degree[vertex] < 2 || degree[vertex] > hub_degree) return 0.0F;
    return squared_norms[vertex] / (static_cast<float>(degree[vertex]) + mean_degree);
  };
  const std::uint64_t steps_per_edge = graph.comm.sum(steps) / entries + 1;
  const std::uint64_t fetches = std::max(kLeastFetches, 2 * edges / kShareOfLargeGraph);
  const std::uint64_t budget = fetches + kStepsPerFetch * (fetches - std::min(fetches, 2 * edges));
  std::vector<VertexId> chosen;
  for (const LocalId vertex : shortlist(
           graph.comm, graph.owned(), budget, key,
           [&](LocalId item) { return graph.degree(item) * steps_per_edge; },
           [&](LocalId item) { return mix_bits(graph.ids[item]); })) {
    chosen.push_back(graph.kind == GraphKind::directed ? without_role(graph.ids[vertex]) : graph.ids[vertex]);
  }
  sort_distinct(chosen);
  return chosen;
}

}  // namespace residua
