#pragma once

#include <cstdint>

#include "links/network.hpp"

namespace residua::nodes {

/// Collective. By owned vertex, how many of its edges are in no triangle. An edge costs its ends' lesser
/// degree at most, and the search stops at its first triangle. Memory grows with the rank's own edges.
Buffer<std::uint32_t> count_stray_edges(const links::Network& network);

}  // namespace residua::nodes
