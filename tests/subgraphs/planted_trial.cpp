#include "subgraphs/planted_trial.hpp"

#include <algorithm>
#include <set>

#include "linalg/sparse_matrix.hpp"
#include "partition/block.hpp"

namespace residua::test {

Trial generated(const Communicator& comm, const GeneratorOptions& options) {
  GeneratedGraph made = generate_graph(comm, options);
  Trial trial{std::move(made.edges), options.kind, std::move(made.planted)};
  if (options.family == GraphFamily::block_model) {
    trial.fit = [options](const Graph& graph) {
      return fit_blocks(graph, options.categories, [&](VertexId id) { return category_of(options, id); });
    };
  }
  if (options.snapshots > 0) {
    set_weights(trial.edges, 0,
                [](VertexId /*source*/, VertexId /*target*/, RandomStream& /*random*/) { return 1; });
  }
  return trial;
}

void set_weights(EdgeList& edges, std::uint64_t seed,
                 const std::function<double(VertexId, VertexId, RandomStream&)>& weigh) {
  const RandomKey key(seed, "test weights");
  edges.weighted = true;
  edges.weight.resize(edges.size());
  for (std::size_t row = 0; row < edges.size(); ++row) {
    RandomStream random = key.branch(edges.source[row]).stream(edges.target[row]);
    edges.weight[row] = weigh(edges.source[row], edges.target[row], random);
  }
}

Expectation fit_blocks(const Graph& graph, std::uint32_t groups,
                       const std::function<std::uint32_t(VertexId)>& group_of) {
  Categories categories{std::vector<std::string>(groups), {}};
  for (const VertexId id : graph.owned_ids()) categories.codes.push_back(group_of(without_role(id)));
  return fit_block_model(graph, categories);
}

Eigenpairs solve_on_grid(const Graph& graph, const OperatorTerms& terms, const EigenOptions& options) {
  return largest_eigenpairs(SparseMatrix(distribute(graph, grid_for(graph.comm.size()))), terms, options);
}

Detection detect(const Communicator& comm, const Trial& trial, const DetectOptions& options) {
  const Graph graph = build_graph(comm, trial.edges, trial.kind);
  return detect_subgraphs(graph, trial.fit(graph), solve_on_grid, options);
}

Match best_match(const Detection& detection, const PlantedSet& planted) {
  const auto names_of = [](const std::vector<VertexId>& vertices) {
    std::set<VertexId> names;
    for (const VertexId id : vertices) names.insert(without_role(id));
    return names;
  };
  const std::set<VertexId> truth = names_of(planted.vertices());
  Match best;
  for (std::size_t index = 0; detection.detected && index < detection.sets.size(); ++index) {
    const std::set<VertexId> found = names_of(detection.sets[index].vertices);
    const auto shared = static_cast<double>(
        std::count_if(found.begin(), found.end(), [&](VertexId id) { return truth.count(id) > 0; }));
    const auto reported = static_cast<double>(found.size());
    const auto wanted = static_cast<double>(truth.size());
    const double jaccard = shared / (reported + wanted - shared);
    if (jaccard > best.jaccard) best = {index + 1, shared / reported, shared / wanted, jaccard};
  }
  return best;
}

}  // namespace residua::test
