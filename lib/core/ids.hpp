#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <type_traits>

#include "core/random.hpp"

namespace residua {

/// Names a vertex on every rank. It follows from the vertex's name alone: a name that spells an integer below
/// 2^62 in the shortest way is its own id, and any other gets `kNamedBit` and 62 bits of its hash.
using VertexId = std::uint64_t;

/// A position in one rank's arrays.
using LocalId = std::uint32_t;

inline constexpr VertexId kNamedBit = VertexId{1} << 63;

/// Directed and bipartite graphs hold a vertex once for each role it plays, source and target. This bit marks
/// the second. Edge lists never set it.
inline constexpr VertexId kTargetBit = VertexId{1} << 62;

constexpr bool is_named(VertexId id) { return (id & kNamedBit) != 0; }
constexpr bool is_target(VertexId id) { return (id & kTargetBit) != 0; }
constexpr VertexId without_role(VertexId id) { return id & ~kTargetBit; }

/// The hashed random partition: which of `ranks` ranks holds a vertex's name, attributes and neighbours.
/// Both roles of a vertex have the same home.
constexpr int home_rank(VertexId id, int ranks) {
  return static_cast<int>(((mix_bits(without_role(id)) >> 32) * static_cast<std::uint64_t>(ranks)) >> 32);
}

constexpr std::size_t divide_up(std::size_t total, std::size_t each) { return (total + each - 1) / each; }

/// Converts between integer types, and throws if the value does not survive.
template <class To, class From>
constexpr To narrow(From value) {
  static_assert(std::is_integral_v<To> && std::is_integral_v<From>);
  const auto result = static_cast<To>(value);
  if (static_cast<From>(result) != value || (result < To{}) != (value < From{})) {
    throw std::overflow_error("a count of " + std::to_string(value) +
                              " is more than one rank can index; run on more ranks");
  }
  return result;
}

}  // namespace residua
