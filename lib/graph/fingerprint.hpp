#pragma once

#include <cstdint>
#include <string_view>

#include "graph/attributes.hpp"
#include "graph/graph.hpp"

namespace residua {

// Hashes that tell one input from another. Those of rows are sums, so the shares of ranks or of batches add
// up to a value that depends neither on the order of the rows nor on how they were divided. They guard
// against mistakes, not against forgery. None is collective.

std::uint64_t fingerprint_of(std::string_view bytes);

/// Of this rank's rows, with their weights and times, and of its declared vertices. The direction of a row
/// counts unless the graph is undirected.
std::uint64_t fingerprint_of(const Communicator& comm, const EdgeList& edges, GraphKind kind);

/// Of this rank's cells, each with its vertex and its column's name.
std::uint64_t fingerprint_of(const VertexAttributes& attributes);

}  // namespace residua
