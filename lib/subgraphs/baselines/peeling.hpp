#pragma once

#include <cstdint>

#include "graph/graph.hpp"

namespace residua {

/// The order in which a graph comes apart. All but the arrays, which are by owned vertex, is the same on
/// every rank.
struct Peeling {
  Buffer<std::uint32_t> round;  ///< In which the vertex went.
  Buffer<std::uint64_t> level;  ///< At which it went; its core number if every edge costs 1.
  std::uint64_t last_level = 0;
  std::uint32_t best_round = 0;  ///< The first that began with `best_density`.
  double best_density = 0;       ///< The most cost of edges per vertex that was left at any time.
};

/// Collective. Each round removes at once the vertices whose remaining edges cost no more than the level.
/// When there are none, the level rises to the least such cost, and with `costs` by at least 1/64. So the
/// best density is at least half of any subgraph's, or 64/65 of that. `costs` is by entry, or empty for ones.
Peeling peel(const Graph& graph, Span<const std::uint32_t> costs);

}  // namespace residua
