#pragma once

#include <cstdint>
#include <limits>
#include <string_view>

namespace residua {

/// A bijection of 64-bit words in which every input bit affects every output bit (SplitMix64's finaliser).
constexpr std::uint64_t mix_bits(std::uint64_t word) {
  word = (word ^ (word >> 30)) * 0xbf58476d1ce4e5b9;
  word = (word ^ (word >> 27)) * 0x94d049bb133111eb;
  return word ^ (word >> 31);
}

/// A short sequence of random numbers. Meets the standard's UniformRandomBitGenerator.
class RandomStream {
 public:
  using result_type = std::uint64_t;  // NOLINT(readability-identifier-naming)

  constexpr explicit RandomStream(std::uint64_t state) : state_(state) {}

  static constexpr result_type min() { return 0; }
  static constexpr result_type max() { return std::numeric_limits<result_type>::max(); }
  constexpr result_type operator()() { return mix_bits(state_ += 0x9e3779b97f4a7c15); }

  /// Uniform in [0, 1).
  constexpr double uniform() { return static_cast<double>((*this)() >> 11) * 0x1p-53; }

  /// Uniform in [0, bound).
  constexpr std::uint64_t below(std::uint64_t bound) {
    return static_cast<std::uint64_t>((static_cast<__uint128_t>((*this)()) * bound) >> 64);
  }

 private:
  std::uint64_t state_;
};

/// Counter-based random numbers: `key.stream(id)` depends on the seed, the purpose and the id alone, so it is
/// the same on whichever rank asks, in whatever order.
class RandomKey {
 public:
  constexpr RandomKey(std::uint64_t seed, std::string_view purpose) : key_(mix_bits(seed + 1)) {
    for (const char letter : purpose) key_ = mix_bits(key_ + static_cast<unsigned char>(letter));
  }

  /// An independent key, for one of several trials, steps or attempts.
  [[nodiscard]] constexpr RandomKey branch(std::uint64_t index) const {
    RandomKey child = *this;
    child.key_ = mix_bits(~key_ + mix_bits(index + 1));
    return child;
  }

  [[nodiscard]] constexpr RandomStream stream(std::uint64_t counter) const {
    return RandomStream(mix_bits(key_ ^ mix_bits(counter)));
  }

 private:
  std::uint64_t key_;
};

}  // namespace residua
