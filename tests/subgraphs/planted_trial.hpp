#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <vector>

#include "graph/generate/generate.hpp"
#include "subgraphs/detect.hpp"

namespace residua::test {

/// Rows with known anomalies in them, and the model to judge them by.
struct Trial {
  EdgeList edges;
  GraphKind kind = GraphKind::undirected;
  std::vector<PlantedSet> planted = {};
  std::function<Expectation(const Graph&)> fit = fit_degree_model;
};

/// Collective. A block model is judged given its categories, and snapshots are summed to weights.
Trial generated(const Communicator& comm, const GeneratorOptions& options);

/// Gives each row the weight `weigh(source, target, random)`, where the stream depends on the row's ends.
void set_weights(EdgeList& edges, std::uint64_t seed,
                 const std::function<double(VertexId, VertexId, RandomStream&)>& weigh);

/// Collective. The degree-corrected block model.
Expectation fit_blocks(const Graph& graph, std::uint32_t groups,
                       const std::function<std::uint32_t(VertexId)>& group_of);

/// Collective.
Eigenpairs solve_on_grid(const Graph& graph, const OperatorTerms& terms, const EigenOptions& options);

/// Collective.
Detection detect(const Communicator& comm, const Trial& trial, const DetectOptions& options = {});

/// How well the significant set most like a planted one matches it, roles aside.
struct Match {
  std::size_t rank = 0;  ///< From 1; 0 if no set shares a vertex with it.
  double precision = 0;
  double recall = 0;
  double jaccard = 0;
};

Match best_match(const Detection& detection, const PlantedSet& planted);

}  // namespace residua::test
