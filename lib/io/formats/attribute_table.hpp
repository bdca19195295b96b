#pragma once

#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"
#include "io/read_options.hpp"

namespace residua {

/// One rank's rows of a table of attributes, whose vertices have no ids yet.
struct AttributeTable {
  StringList names;
  VertexAttributes rows;
  std::vector<std::string> remarks;
};

/// Collective. The names are in `id_column`, or else in the column whose header says so, or else in the
/// first. A row labelled "Total" or the like is left out, unless that is one of the graph's `names`.
AttributeTable read_attribute_table(const Communicator& comm, const std::string& path,
                                    const std::string& id_column, const TextOptions& options,
                                    const VertexNames& names);

}  // namespace residua
