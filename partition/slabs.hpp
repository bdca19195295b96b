#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "partition/block.hpp"

namespace residua {

class StoreWriter;

/// A graph's entries, sorted into numbered slabs for storing. It refers to the graph.
class Slabs {
 public:
  static constexpr std::uint32_t kNone = ~std::uint32_t{0};

  /// `slab_of` gets an entry's local ids, and returns a number below `count`, or `kNone` to leave it out.
  Slabs(const Graph& graph, int count,
        const std::function<std::uint32_t(LocalId row, LocalId column)>& slab_of);

  /// Collective. Writes the slabs `chosen` as the arrays `row`, `column` and `weight` of a group. Slab
  /// follows slab, and the array `end` says where each of all the slabs ends. Every rank sorts and writes an
  /// even share, however large a slab is.
  void write(StoreWriter& store, const std::string& group, Share chosen) const;

 private:
  struct Entry {
    LocalId row;
    LocalId place;  ///< Within the row.
  };

  const Graph& graph_;
  std::vector<std::uint64_t> starts_;  ///< Of each slab in `entries_`, and then their end.
  Buffer<Entry> entries_;
};

/// Collective. The slab with this rank's number, from whichever of the files has it; they are all read at
/// once. There must be as many slabs as ranks.
Nonzeros read_slab(const Communicator& comm, const std::vector<std::string>& files, const std::string& group,
                   bool weighted);

}  // namespace residua
