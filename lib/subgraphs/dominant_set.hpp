#pragma once

#include <cstddef>
#include <optional>

#include "subgraphs/detect.hpp"

namespace residua {

/// Collective. A dense minority of the vertices that holds half of the edges or more, if there is one and the
/// model follows the degrees. It has made the degrees that it would be judged by, so its own edges are no
/// surprise. Its evidence is that the other vertices keep to themselves far more than those degrees allow.
/// Only the `vertices` and `log_evidence` are filled in. The graph has no weights, and `degree` is by local
/// id.
std::optional<AnomalousSet> find_dominant_set(const Graph& graph, const Expectation& expectation,
                                              Span<const std::uint32_t> degree, std::size_t max_size);

}  // namespace residua
