#pragma once

#include <cstdint>

#include "core/span.hpp"

namespace residua {

// Under the null hypothesis an edge has level j with chance 2^-(j + 1), whichever pairs are joined. In a set
// whose edges are all heavy, the levels are taken to be Poisson instead, with one of a few means.

/// The log likelihood ratio of one edge's level, in a set whose edges mostly reach `usual`. It never falls as
/// the level rises.
double level_odds(std::uint32_t level, std::uint32_t usual);

/// The log evidence of a set that is known in advance and has `counts[j]` edges at level j, in a graph of
/// `edges` edges. It allows for the choice among the means.
double evidence_of_levels(Span<const std::uint32_t> counts, std::uint64_t edges);

}  // namespace residua
