#include "subgraphs/set_totals.hpp"

#include <algorithm>
#include <tuple>

#include "subgraphs/null_model.hpp"

namespace residua {
namespace {

/// The local ids, ascending, of those vertices that this rank owns or has as ghosts.
std::vector<LocalId> local_ids(const Graph& graph, const std::vector<VertexId>& vertices) {
  const auto place = [&](VertexId id) {
    const int home = home_rank(id, graph.comm.size());
    return std::pair(home == graph.comm.rank() ? -1 : home, id);
  };
  std::vector<LocalId> locals;
  for (const VertexId id : vertices) {
    const auto found = std::lower_bound(graph.ids.begin(), graph.ids.end(), place(id),
                                        [&](VertexId other, auto wanted) { return place(other) < wanted; });
    if (found != graph.ids.end() && *found == id)
      locals.push_back(static_cast<LocalId>(found - graph.ids.begin()));
  }
  std::sort(locals.begin(), locals.end());
  return locals;
}

/// Visits the places in `row` of the columns that are among `members`, going through the shorter list.
template <class Visit>
void for_each_shared(Span<const LocalId> row, const std::vector<LocalId>& members, const Visit& visit) {
  if (row.size() <= members.size()) {
    for (const LocalId& column : row) {
      if (std::binary_search(members.begin(), members.end(), column)) visit(&column);
    }
    return;
  }
  for (const LocalId member : members) {
    const LocalId* found = std::lower_bound(row.begin(), row.end(), member);
    if (found != row.end() && *found == member) visit(found);
  }
}

struct ModelledMember {
  std::size_t set;
  VertexId id;
  std::uint32_t group;
  double pattern_factor;
  double weight_factor;
};

}  // namespace

void count_edges_inside(const Graph& graph, std::vector<AnomalousSet>& sets) {
  const Adjacency& adjacency = *graph.adjacency;
  std::vector<std::uint64_t> ends(sets.size());
  std::vector<double> weights(sets.size());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const std::vector<LocalId> members = local_ids(graph, sets[set].vertices);
    for (const LocalId member : members) {
      if (member >= graph.owned()) break;
      for_each_shared(graph.neighbours(member), members, [&](const LocalId* column) {
        ++ends[set];
        weights[set] += adjacency.weight(static_cast<std::uint64_t>(column - adjacency.columns.data()));
      });
    }
  }
  graph.comm.sum_each(ends);
  graph.comm.sum_each(weights);
  for (std::size_t set = 0; set < sets.size(); ++set) {
    sets[set].edges = ends[set] / 2;
    sets[set].weight = weights[set] / 2;
  }
}

void expect_edges_inside(const Graph& graph, const Expectation& pattern, const Expectation& weights,
                         std::vector<AnomalousSet>& sets) {
  std::vector<ModelledMember> members;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    sets[set].expected_edges = sets[set].expected_weight = 0;
    for (const VertexId id : sets[set].vertices) {
      const std::optional<LocalId> vertex = graph.find_owned(id);
      if (vertex)
        members.push_back(
            {set, id, pattern.group_of(*vertex), pattern.factor[*vertex], weights.factor[*vertex]});
    }
  }
  members = graph.comm.gather_all(members);
  std::sort(members.begin(), members.end(), [](const ModelledMember& a, const ModelledMember& b) {
    return std::tie(a.set, a.id) < std::tie(b.set, b.id);
  });
  for (auto first = members.begin(); first != members.end(); ++first) {
    AnomalousSet& set = sets[first->set];
    for (auto second = first + 1; second != members.end() && second->set == first->set; ++second) {
      if (graph.kind == GraphKind::directed && without_role(first->id) == without_role(second->id)) continue;
      set.expected_edges += std::min(1.0, first->pattern_factor * second->pattern_factor *
                                              coupling_between(pattern, first->group, second->group).rate);
      set.expected_weight += first->weight_factor * second->weight_factor *
                             coupling_between(weights, first->group, second->group).rate;
    }
  }
}

}  // namespace residua
