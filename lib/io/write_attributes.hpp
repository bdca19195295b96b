#pragma once

#include <string>

#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"

namespace residua {

/// Collective. Writes a table as CSV with the ids first, as `ReadOptions::attributes` takes it.
void write_attributes(const Communicator& comm, const std::string& path, const VertexAttributes& table,
                      const VertexNames& names);

}  // namespace residua
