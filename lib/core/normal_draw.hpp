#pragma once

#include <cmath>

#include "core/random.hpp"

namespace residua {

/// A standard normal number, by Box and Muller. Unlike `std::normal_distribution`, it is the same with every
/// standard library.
inline double normal_draw(RandomStream& random) {
  const double radius = std::sqrt(-2 * std::log1p(-random.uniform()));
  return radius * std::cos(2 * M_PI * random.uniform());
}

}  // namespace residua
