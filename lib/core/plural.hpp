#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace residua {

/// Such as "1 row" or "3 rows". Give `many` if it is not the noun with an s.
inline std::string plural(std::uint64_t count, std::string_view one, std::string_view many = {}) {
  const std::string noun(count == 1 || many.empty() ? one : many);
  return std::to_string(count) + " " + noun + (count != 1 && many.empty() ? "s" : "");
}

}  // namespace residua
