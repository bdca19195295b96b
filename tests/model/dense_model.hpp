#pragma once

#include <algorithm>
#include <functional>
#include <string>
#include <vector>

#include "graph/attributes.hpp"
#include "model/expectation.hpp"
#include "support/dense_reference.hpp"

namespace residua::test {

/// Collective. The expectation written out, with the rows of `DenseMatrix(graph)`.
inline DenseMatrix dense_expectation(const Graph& graph, const Expectation& model) {
  struct Vertex {
    VertexId id;
    double factor;
    LocalId group;
  };
  std::vector<Vertex> mine;
  for (LocalId v = 0; v < graph.owned(); ++v)
    mine.push_back({graph.ids[v], model.factor[v], model.group_of(v)});
  std::vector<Vertex> all = graph.comm.gather_all(mine);
  std::sort(all.begin(), all.end(), [](const Vertex& a, const Vertex& b) { return a.id < b.id; });
  DenseMatrix dense(graph);
  for (std::size_t i = 0; i < all.size(); ++i) {
    std::vector<double> rates(model.groups());
    std::uint64_t entry = model.coupling.offsets[all[i].group];
    for (const LocalId other : model.coupling.row(all[i].group))
      rates[other] = model.coupling.weight(entry++);
    for (std::size_t j = 0; j < all.size(); ++j)
      dense.at(i, j) = all[i].factor * all[j].factor * rates[all[j].group];
  }
  return dense;
}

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
