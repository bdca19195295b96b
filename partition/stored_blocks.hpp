#pragma once

#include <optional>
#include <string>
#include <vector>

#include "io/graph_data.hpp"
#include "io/read_options.hpp"
#include "partition/block.hpp"
#include "partition/known_parts.hpp"

namespace residua {

/// Collective. Writes a graph file, or a folder of `shards` files, that any job can read, and that a job with
/// a rank for each part reads without exchanging an edge. Beside the edges and the partition it has two slabs
/// for each such rank: its 2D block, and the edges of the vertices whose home it is.
///
/// `data` gives the names and the attributes; its edges are replaced by the graph's.
void write_partitioned_graph(const std::string& path, int shards, const Graph& graph, GraphData& data,
                             const Parts& parts, const KnownParts& about);

/// A graph that is stored in blocks for the ranks of this job.
struct StoredBlocks {
  std::vector<std::string> files;
  KnownParts known;
};

struct BlockedGraph {
  GraphData data;  ///< Its edges are `at_home`.
  StoredBlocks blocks;
};

/// Collective. Reads a graph from its slabs. Gives nothing, having read next to nothing, if it has none for
/// this rank count, or if `options` ask for anything other than the graph that was partitioned.
std::optional<BlockedGraph> read_blocked_graph(const Communicator& comm, const std::string& path,
                                               const ReadOptions& options);

/// Collective. Reads this rank's block. Gives nothing if `graph` is not the stored one, with or without
/// weights.
std::optional<Block> read_block(const StoredBlocks& stored, const Graph& graph);

}  // namespace residua
