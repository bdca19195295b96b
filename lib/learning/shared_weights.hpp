#pragma once

#include "links/queries.hpp"

namespace residua::learning {

/// Collective. For each end of an undirected pair, the weight of its links to their common neighbours. Both
/// ends are vertices of the network. A pair costs what the links of its lighter end do.
links::AtEnds<double> shared_weights(const links::Network& network, const links::Pairs& pairs);

}  // namespace residua::learning
