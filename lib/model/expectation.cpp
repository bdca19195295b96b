#include "model/expectation.hpp"

namespace residua {

Expectation fit_degree_model(const Graph& graph) {
  Expectation model;
  model.factor.resize(graph.owned());
  double volume = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    model.factor[vertex] = graph.strength(vertex);
    volume += model.factor[vertex];
  }
  volume = graph.comm.sum(volume);
  const double rate = volume > 0 ? 1 / volume : 0;
  if (graph.kind == GraphKind::undirected) {
    model.coupling = {{0, 1}, {0}, {rate}};
    return model;
  }
  model.coupling = {{0, 1, 2}, {1, 0}, {2 * rate, 2 * rate}};
  model.group.resize(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
    model.group[vertex] = is_target(graph.ids[vertex]) ? 1 : 0;
  return model;
}

}  // namespace residua
