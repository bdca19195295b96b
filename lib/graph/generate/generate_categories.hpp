#pragma once

#include <functional>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/generate/generate.hpp"

namespace residua {

/// Collective. A table of numbers with a row for each vertex of a generated graph.
VertexAttributes tabulate_vertices(const Communicator& comm, const GeneratorOptions& options,
                                   const std::vector<std::string>& columns,
                                   const std::function<double(VertexId, std::size_t column)>& value);

/// Collective. The table of a block model's vertices, with the one column "category".
VertexAttributes block_categories(const Communicator& comm, const GeneratorOptions& options);

}  // namespace residua
