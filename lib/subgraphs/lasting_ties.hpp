#pragma once

#include <vector>

#include "subgraphs/detect.hpp"

namespace residua {

/// Collective. For the sets of a window, whose weights say how long an edge lasted. Adds each vertex that is
/// tied to a set by an edge so heavy for the degrees of its ends that the rest of the graph would give the
/// set one like it less than once in twenty. Totals are counted again; the evidence stays that of the set as
/// found.
void admit_lasting_ties(const Graph& graph, const Expectation& expectation, const DetectOptions& options,
                        std::vector<AnomalousSet>& sets);

}  // namespace residua
