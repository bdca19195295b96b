#pragma once

#include <string>

#include "core/communicator.hpp"

namespace residua {

/// Of the machine that this rank runs on.
std::string node_name();

/// Collective. How many ranks run on this one's machine, itself included.
int ranks_on_node(const Communicator& comm);

}  // namespace residua
