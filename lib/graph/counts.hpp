#pragma once

#include "graph/graph.hpp"
#include "graph/narrow_rows.hpp"

namespace residua {

/// Marks the targets' roles, and turns each row that is no edge into a declaration of its endpoints. Adds
/// this rank's dropped rows to `counts`.
void clean_rows(EdgeList& edges, GraphKind kind, GraphCounts& counts);

/// Collective. The counts that `build_graph` would give, except `connected`, without building it. A caller
/// that knows how many distinct `named` ids the rows have on all ranks saves most of the work for them.
GraphCounts count_graph(const Communicator& comm, EdgeList edges, GraphKind kind, std::uint64_t named = 0);

/// Collective. The same for rows that are to be kept, in about a quarter of their memory. The declared ids
/// must fit 32 bits too, but for their roles.
GraphCounts count_graph(const Communicator& comm, const NarrowRows& rows, Span<const VertexId> declared,
                        GraphKind kind);

}  // namespace residua
