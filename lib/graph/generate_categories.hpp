#pragma once

#include "graph/attributes.hpp"
#include "graph/generate.hpp"

namespace residua {

/// Collective. The table of a block model's vertices, with the one column "category".
VertexAttributes block_categories(const Communicator& comm, const GeneratorOptions& options);

}  // namespace residua
