#pragma once

#include <cstdint>

#include "core/buffer.hpp"
#include "graph/adjacency.hpp"

namespace residua {

/// A symmetric matrix that is never formed: entry (i, j) is factor[i] * factor[j] * coupling(group[i],
/// group[j]). With no groups in `coupling` it is zero.
struct LowRank {
  Buffer<double> factor;        ///< By owned vertex.
  Buffer<std::uint32_t> group;  ///< By owned vertex; empty if there is only group 0.
  Adjacency coupling;           ///< Symmetric and sparse, a row for each group, the same on every rank.

  [[nodiscard]] std::uint32_t groups() const { return coupling.rows(); }
  [[nodiscard]] std::uint32_t group_of(LocalId vertex) const { return group.empty() ? 0 : group[vertex]; }
};

}  // namespace residua
