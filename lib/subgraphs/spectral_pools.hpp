#pragma once

#include <cstddef>
#include <vector>

#include "linalg/panel.hpp"
#include "subgraphs/local_search.hpp"

namespace residua {

/// The squared norm of each row.
Buffer<float> squared_row_norms(const Vectors& vectors);

/// Collective. A pool of up to `pool_size` for each vector, spread over the ranks. Pivoted QR on the rows
/// picks vertices that point in different directions, and a pool is the vertices that point most along one of
/// them. Only the rows of largest norm take part, and they stay where they are.
std::vector<Pool> spectral_pools(const Graph& graph, const Vectors& vectors, Span<const float> squared_norms,
                                 std::size_t pool_size);

}  // namespace residua
