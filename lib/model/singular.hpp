#pragma once

#include <cstdint>

#include "core/communicator.hpp"
#include "core/ids.hpp"
#include "linalg/eigensolver.hpp"

namespace residua {

/// Collective. How many singular values a directed or bipartite graph with these owned vertices has: one for
/// each source or for each target, whichever are fewer. Further eigenvalues only repeat them with the other
/// sign.
std::uint64_t singular_value_count(const Communicator& comm, Span<const VertexId> vertices);

/// Collective. Turns the leading eigenpairs of such a graph's residual into singular triplets. In each column
/// the sources' rows become a left singular vector and the targets' rows a right one, each of unit length.
void split_into_singular_vectors(const Communicator& comm, Span<const VertexId> vertices, Eigenpairs& pairs);

}  // namespace residua
