#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"
#include "subgraphs/search/candidate.hpp"

namespace residua {

struct Excess {
  std::uint32_t level = 0;  ///< 0 if no level stands out.
  double log_ratio = 0;
};

/// Given how many edges there are at each level, the level at or above which there are most surprisingly
/// many.
Excess heaviest_excess(Span<const std::uint32_t> counts);

/// This rank's vertices that have surprisingly many heavy edges. The graph's weights are levels.
std::vector<Lead> heavy_leads(const Graph& graph);

/// An owned vertex and the neighbours to which it has its heaviest edges.
Pool heavy_pool(const Graph& graph, VertexId vertex);

}  // namespace residua
