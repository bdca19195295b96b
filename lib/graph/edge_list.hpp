#pragma once

#include <cstddef>

#include "core/buffer.hpp"
#include "core/ids.hpp"

namespace residua {

/// One rank's share of the rows of an input, as they were written: loops and repeats are still there, and any
/// row may be on any rank.
struct EdgeList {
  Buffer<VertexId> source;
  Buffer<VertexId> target;

  /// `weighted` and `timed` are the same on every rank; each says that its column has a value for every row.
  bool weighted = false;
  bool timed = false;
  Buffer<double> weight;  ///< Finite and not negative.
  Buffer<double> time;    ///< In the input's own unit, or seconds since 1970 UTC where it gave dates.

  /// Vertices that exist whether or not an edge names them. They too may repeat and be on any rank.
  Buffer<VertexId> declared;

  /// The rows are distinct edges, and each is already on the homes of both its endpoints and nowhere else.
  bool at_home = false;

  [[nodiscard]] std::size_t size() const { return source.size(); }
};

}  // namespace residua
