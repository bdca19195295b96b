#include "model/expectation.hpp"

namespace residua {
namespace {

Buffer<double> strengths_of(const Graph& graph) {
  Buffer<double> strengths(graph.owned());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) strengths[vertex] = graph.strength(vertex);
  return strengths;
}

}  // namespace

Expectation match_group_weights(const Graph& graph, Buffer<double> factor, Groups groups) {
  const std::vector<double> totals = sum_by_group(graph.comm, groups, factor);
  Adjacency rates = weight_between_groups(graph, groups);
  for (LocalId group = 0; group < rates.rows(); ++group) {
    for (std::uint64_t entry = rates.offsets[group]; entry < rates.offsets[group + 1]; ++entry) {
      rates.weights[entry] = rates.weights[entry] / totals[group] / totals[rates.columns[entry]];
    }
  }
  if (groups.count == 1) release(groups.of);
  return {std::move(factor), std::move(groups.of), std::move(rates)};
}

Expectation fit_degree_model(const Graph& graph) {
  return match_group_weights(graph, strengths_of(graph), group_by_role(graph));
}

Expectation fit_uniform_model(const Graph& graph) {
  return match_group_weights(graph, Buffer<double>(graph.owned(), 1), group_by_role(graph));
}

Expectation fit_block_model(const Graph& graph, const Categories& categories) {
  return match_group_weights(graph, strengths_of(graph), group_by_category(graph, categories));
}

}  // namespace residua
