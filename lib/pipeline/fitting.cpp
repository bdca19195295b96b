#include "pipeline/fitting.hpp"

#include "graph/roles.hpp"

namespace residua {

void prepare_for_model(Job& job, InputRows& rows, const ModelOptions& options, bool both_roles) {
  const bool by_degree = matches_degrees(options);
  const VertexAttributes& attributes = rows.data.attributes;
  if (!options.category.empty()) static_cast<void>(attributes.find_column(options.category));
  for (const std::string& column : options.covariates) static_cast<void>(attributes.find_column(column));
  job.timed("prepare", [&] {
    if (rows.kind == GraphKind::directed && (both_roles || !by_degree)) declare_both_roles(rows.data.edges);
    if (rows.kind == GraphKind::bipartite && !attributes.columns.empty())
      undeclare_targets(job.comm, rows.data.edges);
  });
}

FittedModel fit_model(Job& job, const Graph& graph, const InputRows& rows, const ModelOptions& options) {
  job.progress.status("fitting the model");
  return job.timed("prepare", [&] {
    return job.timed("fit", [&] { return fit_model(graph, rows.data.attributes, options); });
  });
}

}  // namespace residua
