#pragma once

#include <functional>
#include <string>

#include "graph/attributes.hpp"

namespace residua::test {

/// Builds this rank's part of a table over the vertices 0 to `vertices` - 1.
class AttributeTable {
 public:
  AttributeTable(const Communicator& comm, VertexId vertices) {
    for (VertexId id = 0; id < vertices; ++id) {
      if (home_rank(id, comm.size()) == comm.rank()) table.ids.push_back(id);
    }
  }

  AttributeTable& numbers(const std::string& name, const std::function<double(VertexId)>& value) {
    table.columns.push_back({name, true, {}, {}});
    for (const VertexId id : table.ids) table.columns.back().numbers.push_back(value(id));
    return *this;
  }

  AttributeTable& texts(const std::string& name, const std::function<std::string(VertexId)>& value) {
    table.columns.push_back({name, false, {}, {}});
    for (const VertexId id : table.ids) table.columns.back().texts.push_back(value(id));
    return *this;
  }

  VertexAttributes table;
};

}  // namespace residua::test
