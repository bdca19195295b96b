#pragma once

#include <cstddef>

#include "links/scorer.hpp"

namespace residua::links {

/// How many pairs of walks estimate one SimRank score at `options.error`.
std::size_t simrank_samples(const ScoreOptions& options);

/// Collective. SimRank as the mean of gamma^t over pairs of random walks, against the links, that first meet
/// after t of at most `steps` steps. The errors are standard errors.
Scores sample_simrank(const Network& network, const Pairs& pairs, OwnLink own, std::size_t steps,
                      const ScoreOptions& options);

}  // namespace residua::links
