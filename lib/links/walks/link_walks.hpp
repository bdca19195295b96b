#pragma once

#include <optional>

#include "links/scorer.hpp"
#include "links/walks/two_steps.hpp"

namespace residua::links {

/// Collective. The exact sums over the walks of up to four steps between the ends of links. Such a walk
/// closes a cycle, so all links of an undirected graph can be scored at once, for far less than the sum of
/// their walks. A score is undefined for a pair that is no link, and for the few links that would lose digits
/// here by being left out.
///
/// Gives nothing if too few of the pairs are links, or if `options` would have this much work sampled.
std::optional<Scores> sum_link_walks(const Network& network, const TwoSteps& walks, Damping damping,
                                     const Pairs& pairs, OwnLink own, const ScoreOptions& options);

}  // namespace residua::links
