#pragma once

#include <cstdint>

#include "graph/graph.hpp"

namespace residua {

/// The part that holds each vertex's vector entries, by owned vertex.
using Parts = Buffer<std::uint32_t>;

/// The default random partition. A part follows from the id alone, and is the vertex's home in a job with as
/// many ranks as parts.
Parts hashed_parts(Span<const VertexId> ids, int parts);

/// Collective. The parts by local id, so with those of the ghosts.
Parts with_ghosts(const Graph& graph, Parts parts);

/// Collective. The unweighted graph on the same local ids that has each edge with probability `fraction`.
/// With one seed, a larger fraction keeps all the edges that a smaller one does.
Graph sample_edges(const Graph& graph, double fraction, std::uint64_t seed);

}  // namespace residua
