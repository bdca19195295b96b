#pragma once

#include <cstdint>

#include "links/network.hpp"

namespace residua::links {

/// The pairs on which predictors are judged: those of core vertices that an earlier graph does not link.
struct Candidates {
  Pairs pairs;  ///< This rank's share. All that link later are here, and all or a sample of the rest.
  Buffer<std::uint8_t> links;  ///< For each, whether it links later.

  // Over all ranks.
  std::uint64_t core = 0;   ///< Vertices; where there are roles, sources and targets both count.
  std::uint64_t fresh = 0;  ///< Pairs that link later.
  double unlinked = 0;      ///< Pairs that do not, listed or not.
  double stands_for = 1;    ///< How many of those each listed one stands for.
};

/// Collective. The core has the vertices with at least `core_degree` neighbours in each graph. If it has more
/// than `most_pairs` pairs, that many are drawn evenly from them, the same on any rank count.
Candidates list_candidates(const Network& earlier, const Network& later, LocalId core_degree,
                           std::uint64_t most_pairs, std::uint64_t seed);

}  // namespace residua::links
