#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "links/network.hpp"

namespace residua::links {

/// How the ends of a pair are connected without their own link.
struct Explanation {
  /// How many paths of two, three and four links there are. A path repeats no vertex.
  std::array<std::uint64_t, 3> counts{};

  /// From source to target. The shortest come first, and of those the ones that a random walk is likeliest to
  /// take. Where none has four links or fewer, one shortest path; none if there is no path at all.
  std::vector<std::vector<VertexId>> paths;
};

/// Collective. Takes the same few pairs on all ranks, and gives rank 0 an explanation of each.
std::vector<Explanation> explain_pairs(const Network& network, Span<const Pair> pairs,
                                       std::size_t most_paths);

}  // namespace residua::links
