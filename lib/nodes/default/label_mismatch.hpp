#pragma once

#include "links/network.hpp"
#include "nodes/default/clues.hpp"
#include "nodes/default/normal_scores.hpp"

namespace residua::nodes {

/// Collective. For each category, adds the log of how much likelier a vertex's label is among all vertices
/// than among its neighbours, whose labels are smoothed as far as suits the graph. The number of labels costs
/// nothing.
void add_label_mismatch(const links::Network& network, const NormalScores& scores, Buffer<double>& log_ratios,
                        Buffer<Clues>& clues);

}  // namespace residua::nodes
