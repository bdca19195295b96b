#pragma once

#include <cstdint>
#include <vector>

#include "links/network.hpp"
#include "subgraphs/detect.hpp"

namespace residua::nodes {

/// What a test of the edges says of each owned vertex.
struct StructureEvidence {
  Buffer<double> surprise;
  Buffer<std::uint32_t> detail;
};

/// Collective. Vertices with many edges that are in no triangle, as those made at random are. The detail is
/// how many.
StructureEvidence test_stray_edges(const links::Network& network);

/// Collective. The members of the subgraph detector's sets, by their set's evidence per member. A natural
/// community's members share their outside neighbours too. Such a set is marked down, unless `strays` shows a
/// graph too short of triangles to have communities. The detail is the place of a vertex's set among `sets`,
/// from 1, or 0.
StructureEvidence test_membership(const links::Network& network, const std::vector<AnomalousSet>& sets,
                                  const StructureEvidence& strays);

}  // namespace residua::nodes
