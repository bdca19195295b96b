#include "pipeline/eigs.hpp"

#include <algorithm>

#include "io/store.hpp"
#include "model/singular.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/fitting.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/ranges.hpp"

namespace residua {

EigsResult run_eigs(Job& job, InputRows rows, const EigsSettings& settings) {
  require_ranges(ranges_of(settings));
  prepare_for_model(job, rows, settings.model, true);
  end_stage(job);
  Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  const FittedModel model = fit_resumably(job, graph, rows, settings.model);
  const OperatorTerms terms =
      job.timed("prepare", [&] { return residual_terms(graph, model.expectation, settings.scaling); });
  const LocalId owned = graph.owned();
  const auto matrix = lay_out_and_release(job, graph, banding_for(settings.solver));
  graph.ids.resize(owned);
  graph.ids.shrink_to_fit();

  EigenOptions options = settings.solver;
  options.seed = job.seed;
  options.progress = job.progress;
  const bool two_roles = graph.kind != GraphKind::undirected;
  if (two_roles)
    options.count = std::min<std::uint64_t>(options.count, singular_value_count(job.comm, graph.ids));
  Eigenpairs pairs =
      job.timed("solve", [&] { return solve_resumably(job, graph.ids, *matrix, terms, options); });
  if (two_roles) job.timed("solve", [&] { split_into_singular_vectors(job.comm, graph.ids, pairs); });
  return {std::move(pairs), std::move(graph.ids), std::move(rows.data.names),
          graph.kind,       graph.counts,         model.summary};
}

void store_eigenpairs(const Communicator& comm, const EigsResult& result, StoreWriter& store) {
  const std::size_t count = result.pairs.values.size();
  store.write_array<double>("eigenvalues", {result.pairs.values.data(), comm.is_root() ? count : 0});
  store.write_array<double>("residuals", {result.pairs.residuals.data(), comm.is_root() ? count : 0});
  std::visit(
      [&](const auto& panel) {
        using Scalar = std::decay_t<decltype(panel.values[0])>;
        if (count > 0) store.write_array<Scalar>("eigenvectors", panel.values, count);
      },
      result.pairs.vectors);

  Buffer<VertexId> ids(result.vertices.size());
  std::transform(result.vertices.begin(), result.vertices.end(), ids.begin(), without_role);
  store.write_vertices("vertices", ids, result.names);
  if (result.kind == GraphKind::undirected) return;
  std::transform(result.vertices.begin(), result.vertices.end(), ids.begin(), is_target);
  store.write_array<VertexId>("vertices/is_target", ids);
}

}  // namespace residua
