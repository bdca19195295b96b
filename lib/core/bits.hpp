#pragma once

#include <cstdint>
#include <cstring>

namespace residua {

inline std::uint64_t bits_of(double value) {
  std::uint64_t bits = 0;
  std::memcpy(&bits, &value, sizeof bits);
  return bits;
}

}  // namespace residua
