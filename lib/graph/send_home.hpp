#pragma once

#include "core/communicator.hpp"
#include "graph/edge_list.hpp"

namespace residua {

/// Collective. Leaves each rank with the rows that name one of its vertices, in no particular order. Times
/// do not travel.
void send_rows_home(const Communicator& comm, EdgeList& edges);

}  // namespace residua
