#pragma once

#include <cstdint>
#include <map>
#include <string>

#include "model/models.hpp"

namespace residua::test {

/// A logistic GLM with two numeric attributes, one of text and three categories. Its graphs are drawn pair by
/// pair, with nothing of the library's fit or sampler.
struct LogisticModel {
  VertexId vertices = 1000;  ///< The lower half are a bipartite graph's sources.
  double degree = 10;        ///< Roughly the mean.
  GraphKind kind = GraphKind::undirected;
  bool weighted = false;  ///< Weights are independent and exponential, with mean 1.

  static ModelOptions options() { return {"glm", "team", {"age", "income", "office"}}; }

  [[nodiscard]] VertexAttributes attributes(const Communicator& comm) const;

  /// The true coefficients, by the names that the fit gives them.
  [[nodiscard]] std::map<std::string, double> truth() const;

  /// This rank's rows of one graph, with every role of every vertex declared.
  [[nodiscard]] EdgeList draw(const Communicator& comm, std::uint64_t seed) const;
};

}  // namespace residua::test
