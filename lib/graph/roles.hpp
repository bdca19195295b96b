#pragma once

#include "graph/graph.hpp"

namespace residua {

// A model that does not match degrees expects edges of every vertex, so its fit depends on which roles exist.

/// Makes every vertex of a directed graph a source and a target, with or without edges in that role.
void declare_both_roles(EdgeList& edges);

/// Collective. A declared vertex of a bipartite graph is a source. This withdraws those that rows name as
/// targets, since a table of attributes declares both sides.
void undeclare_targets(const Communicator& comm, EdgeList& edges);

}  // namespace residua
