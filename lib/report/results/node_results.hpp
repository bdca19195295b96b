#pragma once

#include <cstddef>
#include <optional>

#include "pipeline/nodes.hpp"
#include "report/document.hpp"

namespace residua {

/// Collective. The ranking, streamed from the ranks: its `top` first vertices, or all for 0. Without `top` it
/// has all, but text shows only the first few.
Document describe_nodes(const Communicator& comm, NodeResult ranked,
                        std::optional<std::size_t> top = std::nullopt);

}  // namespace residua
