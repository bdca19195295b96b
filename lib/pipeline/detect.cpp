#include "pipeline/detect.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "io/read_graph.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/follow_up.hpp"
#include "pipeline/known_groups.hpp"
#include "pipeline/layout.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

void export_sets(Job& job, const Graph& graph, const InputRows& rows, const DetectResult& result,
                 const DetectSettings& settings) {
  Span<const AnomalousSet> sets(result.detection.sets);
  if (settings.exported_sets > 0) sets = sets.subspan(0, std::min(sets.size(), settings.exported_sets));
  if (!settings.export_graphml.empty())
    write_sets_as_graphml(job, graph, sets, result.members, settings.export_graphml);
  if (settings.export_rows.empty()) return;
  std::vector<RowFilter> filters(sets.size());
  for (std::size_t set = 0; set < sets.size(); ++set)
    add_members(filters[set], graph.kind, sets[set], result.members[set]);
  write_rows_behind(job, rows.files, filters, settings.export_rows);
}

}  // namespace

DetectOptions prepare_detection(Job& job, InputRows& rows, const DetectSettings& settings) {
  require_ranges(ranges_of(settings));
  const std::vector<std::string>& paths = rows.files.paths;
  require_input(settings.export_rows.empty() || (!paths.empty() && can_read_again(job.comm, paths)),
                "--export-rows reads the input again, so the graph must come from a file");
  check_statistic_settings(job, settings.statistic, settings.search.level);
  prepare_for_model(job, rows, settings.model);
  DetectOptions options = settings.search;
  options.seed = job.seed;
  options.progress = job.progress;
  for (std::vector<VertexId>& group : read_known_groups(job, settings.exclude, rows))
    options.exclude.push_back(std::move(group));
  return options;
}

DetectResult run_detect(Job& job, InputRows rows, const DetectSettings& settings) {
  const DetectOptions options = prepare_detection(job, rows, settings);
  end_stage(job);
  const Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  const FittedModel model = fit_resumably(job, graph, rows, model_for(settings.model, settings.statistic));
  int solves = 0;
  const EigenSolver solve = [&](const Graph& searched, const OperatorTerms& terms,
                                const EigenOptions& solver) {
    Eigenpairs pairs = solve_resumably(job, searched.owned_ids(),
                                       *lay_out(job, searched, banding_for(solver)), terms, solver, ++solves);
    end_stage(job);
    return pairs;
  };
  SpectrumKeeper spectrum;
  StatisticOutcome found = job.timed("solve", [&] {
    return run_statistic(job, graph, rows, settings.model, model, settings.statistic, options,
                         job.wants_sketches ? spectrum.watch(solve) : solve);
  });
  DetectResult result{std::move(found.detection),
                      {},
                      options.level,
                      graph.kind,
                      graph.weighted,
                      graph.counts,
                      model.summary,
                      found.summary};
  for (const AnomalousSet& set : result.detection.sets) {
    result.members.push_back(rows.data.names.spell(job.comm, set.vertices));
    if (job.wants_sketches && result.sketches.size() < kSketchedSets)
      result.sketches.push_back(sketch_set(graph, set.vertices));
  }
  result.spectrum = spectrum.sketch(graph, result.detection.sets);
  export_sets(job, graph, rows, result, settings);
  return result;
}

}  // namespace residua
