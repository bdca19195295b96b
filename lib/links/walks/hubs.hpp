#pragma once

#include <cstddef>
#include <vector>

#include "links/walks/two_steps.hpp"

namespace residua::links {

/// The vertices with so many links that the walks through each are better summed once, over the whole graph,
/// than followed from each of its neighbours. With m links, there are fewer than the square root of m.
struct Hubs {
  double degree = kInfinity;  ///< They are those with more links than this, in both roles together.
  std::vector<VertexId> ids;  ///< Of all ranks, in rank order; in a directed graph, without a role.
  LocalId ends = 0;           ///< This rank's are its first so many ends,
  std::size_t first = 0;      ///< and start here in `ids`.
};

/// Collective. The hubs for a job that starts walks at no more than `starts` vertices; the busiest `most`.
Hubs find_hubs(const Network& network, const TwoSteps& walks, double starts, std::size_t most);

}  // namespace residua::links
