#pragma once

#include <cstddef>
#include <vector>

#include "graph/graph.hpp"
#include "linalg/panel.hpp"
#include "subgraphs/search/candidate.hpp"

namespace residua {

/// The squared norm of each row.
Buffer<float> squared_row_norms(const Vectors& vectors);

/// Collective. Pools of up to `pool_size`, spread over the ranks: the vertices whose rows point most along
/// some direction. Pivoted QR picks a direction for each vector, and the first few vectors are directions
/// too. Only the rows of largest norm take part, and they stay where they are.
std::vector<Pool> spectral_pools(const Graph& graph, const Vectors& vectors, Span<const float> squared_norms,
                                 std::size_t pool_size);

}  // namespace residua
