#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>

#include "graph/edge_list.hpp"

namespace residua {

/// One rank's rows without times, whose ids all fit 32 bits and so take half the memory of an EdgeList's.
/// Nothing here is collective.
struct NarrowRows {
  bool in_use = false;  ///< The same on every rank.
  Buffer<std::uint32_t> source;
  Buffer<std::uint32_t> target;
  Buffer<double> weight;      ///< Empty if the rows have none.
  std::uint32_t id_bits = 0;  ///< Those that are set in any id.

  [[nodiscard]] std::size_t size() const { return source.size(); }

  /// Moves the rows out of `edges`, which keeps its capacity. False, with no row moved, if an id is too
  /// large.
  bool take(EdgeList& edges);

  /// Puts the rows before those of `edges`, with room for `capacity` in all, and goes out of use.
  void give_back(EdgeList& edges, std::size_t capacity);

  void for_each_batch(const std::function<void(const EdgeList&)>& visit) const;
};

}  // namespace residua
