#pragma once

#include "graph/graph.hpp"

namespace residua {

/// Marks the targets' roles, and turns each row that is no edge into a declaration of its endpoints. Adds
/// this rank's dropped rows to `counts`.
void clean_rows(EdgeList& edges, GraphKind kind, GraphCounts& counts);

/// Collective. The counts that `build_graph` would give, except `connected`, without building it. A caller
/// that knows how many distinct `named` ids the rows have on all ranks saves most of the work for them.
GraphCounts count_graph(const Communicator& comm, EdgeList edges, GraphKind kind, std::uint64_t named = 0);

}  // namespace residua
