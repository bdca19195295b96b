#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/vertex_names.hpp"
#include "partition/known_parts.hpp"

namespace residua {

class StoreWriter;

/// Collective. Writes the group /partition: the part of each of the graph's vertices, by name, and the
/// description in `about`, whose own vertices are not used.
void store_partition(StoreWriter& store, const Graph& graph, const VertexNames& names, const Parts& parts,
                     const KnownParts& about);

struct SavedPartition {
  std::string path;
  KnownParts known;            ///< Of those of its vertices that have an id among the given names.
  std::uint64_t vertices = 0;  ///< In the file.
  bool same_ids = true;        ///< Whether every name has the id that it had when saved.
};

/// Collective. Reads a file, or a folder of shards, that holds a partition. A damaged one is a SharedError.
SavedPartition load_partition(const Communicator& comm, const std::string& path, const VertexNames& names);

/// Counts of vertices; each role of a directed graph's vertex is one.
struct Overlap {
  std::uint64_t shared = 0;
  std::uint64_t in_graph = 0;
  std::uint64_t in_partition = 0;
};

/// Collective. Refuses the partition unless the two share most of the vertices of the one that has fewer.
Overlap require_overlap(const SavedPartition& saved, const Graph& graph);

}  // namespace residua
