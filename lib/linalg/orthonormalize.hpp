#pragma once

#include <cstddef>

#include "linalg/basis.hpp"
#include "linalg/drift.hpp"

namespace residua {

/// Collective. Makes a panel orthonormal, and orthogonal to within the drift's slack to all the panels before
/// it, which must be so too. Returns the old panel's coordinates in panels 0 to `panel`. A direction that
/// rounding has left empty is filled from `refills` and gets zero coordinates, so the result always has full
/// rank.
///
/// With `follow_drift`, the panel is the product of the one before it, and is read against only those that
/// `drift` suspects, which then learns of it.
SmallMatrix orthonormalize(Basis& basis, std::size_t panel, Drift& drift, bool follow_drift,
                           RandomKey refills);

/// Collective. Gram-Schmidt, in order, on `count` nearly orthonormal vectors that start at `first_panel`.
void straighten(Basis& basis, std::size_t first_panel, std::size_t count);

}  // namespace residua
