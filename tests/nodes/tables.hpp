#pragma once

#include <functional>
#include <string>
#include <utility>

#include "graph/attributes.hpp"

namespace residua::test {

/// Builds a table with a row for each vertex of an undirected graph, from functions of the vertex's id.
class TableOf {
 public:
  explicit TableOf(const Graph& graph) {
    table_.ids.assign(graph.owned_ids().begin(), graph.owned_ids().end());
  }

  TableOf& numbers(std::string name, const std::function<double(VertexId)>& value) {
    AttributeColumn& column = table_.columns.emplace_back(AttributeColumn{std::move(name), true, {}, {}});
    for (const VertexId id : table_.ids) column.numbers.push_back(value(id));
    return *this;
  }

  TableOf& texts(std::string name, const std::function<std::string(VertexId)>& value) {
    AttributeColumn& column = table_.columns.emplace_back(AttributeColumn{std::move(name), false, {}, {}});
    for (const VertexId id : table_.ids) column.texts.push_back(value(id));
    return *this;
  }

  operator VertexAttributes() const { return table_; }

 private:
  VertexAttributes table_;
};

}  // namespace residua::test
