#pragma once

#include <cstddef>

#include "links/scorer.hpp"
#include "links/walks/hubs.hpp"

namespace residua::links {

/// What the walks whose first or last inner vertex is a hub add to a pair's sum.
struct HubPart {
  double sum;
  /// A link that is left out lowers its ends' strengths, which raises the walks that go from an end to a hub
  /// and back. That adds this much for each unit of the pair's two-step walks past no hub.
  double gain;
};

/// Collective. For each of this rank's pairs, whose ends have links, over the walks of 2 to `length` steps,
/// which is at most 4. Exact. Each hub takes a few passes over the links and one over the pairs.
Buffer<HubPart> sum_hub_walks(const Network& network, const TwoSteps& walks, Damping damping,
                              const Hubs& hubs, const Pairs& pairs, OwnLink own, std::size_t length);

}  // namespace residua::links
