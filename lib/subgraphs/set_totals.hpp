#pragma once

#include <vector>

#include "subgraphs/detect.hpp"

namespace residua {

/// Collective. Fills in the `edges` and `weight` that the graph has inside each set. The sets are the same on
/// every rank. A hub costs no more than any other member.
void count_edges_inside(const Graph& graph, std::vector<AnomalousSet>& sets);

/// Collective. Fills in `expected_edges` from `pattern`, the expectation of the graph without its weights,
/// and `expected_weight` from `weights`. The two have the same groups.
void expect_edges_inside(const Graph& graph, const Expectation& pattern, const Expectation& weights,
                         std::vector<AnomalousSet>& sets);

}  // namespace residua
