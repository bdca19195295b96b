#pragma once

#include <cstdint>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/graph.hpp"

namespace residua {

/// The groups that a model gives a rate for each pair of. There is one for each category and, if any vertex
/// lacks a value, one more for those. In a directed or bipartite graph these are the sources' groups, and the
/// targets' follow in the same order.
struct Groups {
  /// Every rank holds a rate for each ordered pair of groups that an edge joins, so more pairs are refused.
  static constexpr std::uint64_t kMostPairs = std::uint64_t{1} << 25;

  std::uint32_t per_role = 1;
  std::uint32_t count = 1;
  Buffer<std::uint32_t> of;  ///< By owned vertex.
};

/// Collective.
Groups group_by_category(const Graph& graph, const Categories& categories);

/// All vertices in one category.
Groups group_by_role(const Graph& graph);

/// Collective. For each group, the sum of its vertices' values.
std::vector<double> sum_by_group(const Communicator& comm, const Groups& groups, Span<const double> values);

/// Collective. Entry (r, s) is the sum of A_ij over i in r and j in s, on every rank. One pass over the
/// edges.
Adjacency weight_between_groups(const Graph& graph, const Groups& groups);

}  // namespace residua
