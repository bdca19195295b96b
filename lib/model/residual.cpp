#include "model/residual.hpp"

#include <cmath>

namespace residua {

OperatorTerms residual_terms(const Graph& graph, const Expectation& expectation, Scaling scaling) {
  OperatorTerms terms{&expectation, {}, scaling == Scaling::degree && graph.counts.edges > 0};
  if (!terms.scaled) return terms;
  terms.scale.resize(graph.owned());
  double volume = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    terms.scale[vertex] = graph.strength(vertex);
    volume += terms.scale[vertex];
  }
  const double half_mean = graph.comm.sum(volume) / static_cast<double>(2 * graph.counts.connected);
  for (double& scale : terms.scale) scale = 1 / std::sqrt(scale + half_mean);
  return terms;
}

}  // namespace residua
