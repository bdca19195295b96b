#pragma once

#include <functional>
#include <string>

#include "core/communicator.hpp"
#include "io/graph_data.hpp"

namespace residua {

class StoreWriter;

/// Collective. Adds to one of a graph's HDF5 files, once the graph's share of it is written.
using ShardAppendix = std::function<void(StoreWriter& store, int shard)>;

/// Collective. Writes HDF5, or a folder of `shards` HDF5 files if that is not 0, or CSV if the path ends in
/// ".csv". CSV holds the rows alone: no attributes, and no vertex that lacks an edge. Nothing appears at
/// `path` unless all of it does. Every failure is a SharedError. The rows must not be narrow.
void write_graph(const Communicator& comm, const std::string& path, const GraphData& graph, int shards = 0,
                 const ShardAppendix& appendix = {});

/// Collective. The same for HDF5 and rows that are narrow, which it uses up.
void write_narrow_graph(const Communicator& comm, const std::string& path, GraphData& graph, int shards = 0);

bool is_csv_path(const std::string& path);

}  // namespace residua
