#pragma once

#include <string>

#include "core/communicator.hpp"
#include "io/graph_data.hpp"

namespace residua {

/// Collective. Writes HDF5, or a folder of `shards` HDF5 files if that is not 0, or CSV if the path ends in
/// ".csv". CSV holds the rows alone: no attributes, and no vertex that lacks an edge. Nothing appears at
/// `path` unless all of it does. Every failure is a SharedError.
void write_graph(const Communicator& comm, const std::string& path, const GraphData& graph, int shards = 0);

}  // namespace residua
