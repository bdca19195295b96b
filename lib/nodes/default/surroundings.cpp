#include "nodes/default/surroundings.hpp"

#include <algorithm>
#include <cmath>

namespace residua::nodes {

Surroundings::Surroundings(const links::Network& network, Aggregator& neighbours)
    : network_(network), neighbours_(neighbours) {
  Buffer<double> strengths = network.by_owned([&](LocalId vertex) { return network.strength(vertex); });
  network.halo().extend(strengths);
  const Adjacency& adjacency = network.adjacency();
  returns_ = network.by_owned([&](LocalId vertex) {
    double chance = 0;
    for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
      const double weight = adjacency.weight(entry);
      chance += weight / strengths[vertex] * (weight / strengths[adjacency.columns[entry]]);
    }
    return chance;
  });
}

void Surroundings::mean(const Precise& in, Precise& out) {
  neighbours_.sum(in, out);
  for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
    const double strength = neighbours_.strengths()[vertex];
    const double share = std::isnormal(strength) ? 1 / strength : 0;
    for (double& sum : Span<double>(out.row(vertex), out.width)) sum *= share;
  }
}

const Surroundings::Means& Surroundings::around(const Precise& own) {
  mean(own, means_.near);
  mean(means_.near, means_.far);
  for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
    const double back = returns_[vertex];
    const double factor = 1 / (1 - back + 0.5 / std::max(1U, network_.degree(vertex)));
    double* far = means_.far.row(vertex);
    for (std::size_t column = 0; column < own.width; ++column)
      far[column] = factor * (far[column] - back * own.row(vertex)[column]);
  }
  return means_;
}

}  // namespace residua::nodes
