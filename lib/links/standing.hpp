#pragma once

#include <algorithm>
#include <cstdint>

#include "core/buffer.hpp"
#include "core/communicator.hpp"

namespace residua::links {

/// Where a key stands among the counted keys of all ranks.
struct Standing {
  std::uint64_t below;
  std::uint64_t equal;  ///< With itself, if it is counted.

  [[nodiscard]] std::uint64_t at_most() const { return below + equal; }
  /// How many it beats, with ties broken at random.
  [[nodiscard]] double midrank() const { return static_cast<double>(below) + static_cast<double>(equal) / 2; }
};

/// The chance of a place among the first `top`, for one of `tied` items that come after `above` others.
inline double chance_in_top(double top, double above, double tied) {
  return std::clamp((top - above) / tied, 0.0, 1.0);
}

/// Collective. The standing of each key. `counted` has a flag for each, or none if all count. A sample sort
/// of the distinct keys: no rank gets more than about twice its share, however many tie.
Buffer<Standing> standings(const Communicator& comm, Span<const std::uint64_t> keys,
                           Span<const std::uint8_t> counted = {});

}  // namespace residua::links
