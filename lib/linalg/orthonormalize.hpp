#pragma once

#include <cstddef>

#include "linalg/basis.hpp"

namespace residua {

/// Collective. Makes a panel orthonormal, and orthogonal to all the panels before it, which must be
/// orthonormal. Returns the old panel's coordinates in panels 0 to `panel`. A direction that rounding has
/// left empty is filled from `refills` and gets zero coordinates, so the result always has full rank.
///
/// Most of the panel's overlap should be with those from `first_recent` on; the first pass reads only these.
/// Inner products no larger than `slack` are left alone.
SmallMatrix orthonormalize(Basis& basis, std::size_t panel, std::size_t first_recent, double slack,
                           RandomKey refills);

}  // namespace residua
