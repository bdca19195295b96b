#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

namespace residua {

inline constexpr std::uint32_t kLongestWindow = 1024;

/// The weight of each snapshot of a window, oldest first. Their squares sum to 1.
using Taps = std::vector<double>;

/// `filter` is flat, ramp, matched, exponential, or numbers with commas between. A `window` of 0 means as
/// many snapshots as there are numbers, 1 for flat, and 8 for the other shapes. Throws InputError.
Taps filter_taps(std::string_view filter, std::uint32_t window);

}  // namespace residua
