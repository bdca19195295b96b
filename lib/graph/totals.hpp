#pragma once

#include <cstdint>

#include "graph/graph.hpp"

namespace residua {

/// Collective. The sum of all strengths.
double volume_of(const Graph& graph);

/// Every vertex of an undirected graph counts as a source.
struct RoleCounts {
  std::uint64_t sources = 0;
  std::uint64_t targets = 0;
};

/// Collective. Of the vertices that the ranks give.
RoleCounts count_roles(const Communicator& comm, Span<const VertexId> vertices);

}  // namespace residua
