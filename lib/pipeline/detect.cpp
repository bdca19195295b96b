#include "pipeline/detect.hpp"

#include "pipeline/layout.hpp"

namespace residua {

DetectResult run_detect(Job& job, InputRows rows, const DetectSettings& settings) {
  const Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  const Expectation expectation = job.timed("prepare", [&] { return fit_degree_model(graph); });

  DetectOptions options = settings.search;
  options.seed = job.seed;
  options.progress = job.progress;
  const EigenSolver solve = [&](const Graph& searched, const OperatorTerms& terms,
                                const EigenOptions& solver) {
    return solve_eigenproblem(job, *lay_out(job, searched), terms, solver);
  };
  DetectResult result{
      job.timed("solve", [&] { return detect_subgraphs(graph, expectation, solve, options); }),
      {},
      options.level,
      graph.kind,
      graph.weighted,
      graph.counts};
  for (const AnomalousSet& set : result.detection.sets) {
    result.members.push_back(rows.data.names.spell(job.comm, set.vertices));
  }
  return result;
}

}  // namespace residua
