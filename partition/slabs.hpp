#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "partition/block.hpp"

namespace residua {

class StoreWriter;

/// The slab in which a graph's entry, given by local ids, is to be stored.
using SlabOf = std::function<std::uint32_t(LocalId row, LocalId column)>;

/// Collective. Writes the graph's entries that fall into the slabs `chosen`, of `slabs` in all, as the arrays
/// `row`, `column` and `weight` of a group. Slab follows slab, and the array `end` says where each ends.
/// Every rank sorts and writes an even share, however large a slab is.
void write_slabs(StoreWriter& store, const std::string& group, const Graph& graph, int slabs, Share chosen,
                 const SlabOf& slab_of);

/// Collective. The slab with this rank's number, from whichever of the files has it. There must be as many
/// slabs as ranks.
Nonzeros read_slab(const Communicator& comm, const std::vector<std::string>& files, const std::string& group,
                   bool weighted);

}  // namespace residua
