#pragma once

#include <cstddef>

#include "links/scorer.hpp"

namespace residua::links {

/// Collective. The graph summary, in which each row weighs (1 - decay) decay^age, or 1 at a decay of 1.
SharedNetwork decayed(const Evidence& evidence, double decay);

/// Collective. The evidence as it stood so many steps earlier.
Evidence rewound(const Evidence& evidence, std::size_t steps);

/// The relative change from the second scorer to the first; undefined where the second relates nothing.
std::unique_ptr<Scorer> relative_change(std::unique_ptr<Scorer> now, std::unique_ptr<Scorer> before);

}  // namespace residua::links
