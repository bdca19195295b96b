#include "pipeline/time_jobs.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "pipeline/set_tracker.hpp"

namespace residua {
namespace {

bool has_edges(const TimeStep& step) { return step.edges > 0; }

/// Collective. Keeps the significant sets that are news, those that are fading last.
void report_news(Detection detection, const SlidingWindow& window, TimeStep& step) {
  if (!detection.detected) detection.sets.clear();
  step.p_value = detection.detected ? 1 : detection.p_value;
  std::vector<std::vector<VertexId>> vertices;
  for (const AnomalousSet& set : detection.sets) vertices.push_back(set.vertices);
  const std::vector<Standing> standings = judge_against_past(vertices, window);
  for (std::size_t set = 0; set < standings.size(); ++set) {
    if (!standings[set].news) continue;
    step.p_value = std::min(step.p_value, detection.sets[set].p_value);
    step.sets.push_back({std::move(detection.sets[set]), {}, standings[set]});
  }
  std::stable_partition(step.sets.begin(), step.sets.end(),
                        [](const TrackedSet& found) { return !found.standing.fading; });
}

}  // namespace

DetectSeries run_detect_in_time(Job& job, InputRows rows, const DetectSettings& settings,
                                const TimeSettings& time) {
  DetectOptions options = settings.search;
  options.seed = job.seed;
  SetTracker tracker;
  StepAnalysis analysis{
      {"detect", fmt::format("--history {}", time.history), fmt::format("--top {}", options.max_sets),
       fmt::format("--level {}", options.level), fmt::format("--max-size {}", options.max_size),
       fmt::format("-k {}", options.eigenvectors), fmt::format("--tol {}", options.tolerance)},
      time.history};
  analysis.run = [&](FilteredWindow window, TimeState& state, TimeStep& step) {
    const Graph news = job.timed("prepare", [&] { return without_habits(window.filtered, state.window); });
    window.sum.adjacency = window.filtered.adjacency = nullptr;
    if (news.counts.edges == 0) return;
    const Expectation expectation = job.timed("prepare", [&] { return fit_degree_model(news); });
    const EigenSolver solve = [&](const Graph& searched, const OperatorTerms& terms,
                                  const EigenOptions& solver) {
      return state.start.solve(job, searched, terms, solver);
    };
    job.timed("solve",
              [&] { report_news(detect_subgraphs(news, expectation, solve, options), state.window, step); });
    tracker.identify(step.sets, state.steps);
    for (TrackedSet& found : step.sets) found.members = rows.data.names.spell(job.comm, found.set.vertices);
  };

  DetectSeries result{step_through_time(job, rows, time, analysis), options.level};
  const std::vector<TimeStep>& steps = result.series.steps;
  const auto tests = static_cast<double>(std::count_if(steps.begin(), steps.end(), has_edges));
  for (const TimeStep& step : steps) result.p_value = std::min(result.p_value, step.p_value * tests);
  return result;
}

EigsSeries run_eigs_in_time(Job& job, InputRows rows, const EigsSettings& settings,
                            const TimeSettings& time) {
  EigenOptions options = settings.solver;
  options.seed = job.seed;
  StepAnalysis analysis{{"eigs", fmt::format("-k {}", options.count),
                         fmt::format("--tol {}", options.tolerance),
                         fmt::format("--max-products {}", options.max_products),
                         settings.scaling == Scaling::none ? "--scaling none" : "--scaling degree"}};
  analysis.run = [&](FilteredWindow window, TimeState& state, TimeStep& step) {
    Expectation expectation = job.timed("prepare", [&] { return fit_degree_model(window.sum); });
    scale_expectation(expectation, window.gain);
    const OperatorTerms terms =
        job.timed("prepare", [&] { return residual_terms(window.sum, expectation, settings.scaling); });
    window.sum.adjacency = nullptr;
    Eigenpairs pairs =
        job.timed("solve", [&] { return state.start.solve(job, window.filtered, terms, options); });
    step.eigenvalues = std::move(pairs.values);
    step.residuals = std::move(pairs.residuals);
    step.converged = pairs.converged;
  };

  TimeSeries series = step_through_time(job, rows, time, analysis);
  const std::vector<TimeStep>& steps = series.steps;
  const TimeStep& last = *std::find_if(steps.rbegin(), steps.rend(), has_edges);
  EigsResult result;
  result.pairs = {
      last.eigenvalues, last.residuals, std::move(series.last_solve.vectors),
      std::all_of(steps.begin(), steps.end(), [](const TimeStep& step) { return step.converged; }),
      job.products};
  result.vertices = std::move(series.last_solve.vertices);
  result.names = std::move(rows.data.names);
  result.kind = series.kind;
  result.counts = {last.vertices, last.edges};
  return {std::move(series), std::move(result)};
}

}  // namespace residua
