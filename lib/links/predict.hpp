#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "links/predictions.hpp"
#include "links/scorer.hpp"

namespace residua::links {

// Both are collective and exact. They leave out the links of `known`, which may have more than the
// scorer's network, and pairs that nothing relates. A `top` of 0 means all.

/// This rank's share of the best pairs, sorted. Together the shares may hold more than `top`; the first `top`
/// of their union are the answer. Sources are swept in the order of their bounds, until none can reach the
/// list.
Buffer<Prediction> predict_overall(Scorer& scorer, const Network& known, std::size_t top,
                                   const ScoreOptions& options);

/// The best partners of each source that any rank names, or of all, on the source's home and sorted
/// `BySource`.
Buffer<Prediction> predict_per_vertex(Scorer& scorer, const Network& known, std::size_t top,
                                      const std::optional<std::vector<VertexId>>& sources,
                                      const ScoreOptions& options);

}  // namespace residua::links
