#include <fmt/core.h>

#include <algorithm>

#include "model/singular.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/fitting.hpp"
#include "pipeline/ranges.hpp"
#include "pipeline/time/time_jobs.hpp"

namespace residua {
namespace {

Recipe recipe_of(const EigsSettings& settings) {
  return {"eigs",
          spell_model(settings.model),
          fmt::format("-k {}", settings.solver.count),
          fmt::format("--tol {}", settings.solver.tolerance),
          fmt::format("--max-products {}", settings.solver.max_products),
          settings.scaling == Scaling::none ? "--scaling none" : "--scaling degree"};
}

/// Collective.
Eigenpairs solve_step(Job& job, const InputRows& rows, const EigsSettings& settings, FilteredWindow window,
                      WarmStart& start) {
  Expectation expectation = fit_model(job, window.sum, rows, settings.model).expectation;
  scale_expectation(expectation, window.gain);
  const OperatorTerms terms =
      job.timed("prepare", [&] { return residual_terms(window.sum, expectation, settings.scaling); });
  window.sum.adjacency = nullptr;
  EigenOptions options = settings.solver;
  options.seed = job.seed;
  options.progress = job.progress;
  if (rows.kind != GraphKind::undirected) {
    options.count =
        std::min<std::uint64_t>(options.count, singular_value_count(job.comm, window.filtered.owned_ids()));
  }
  options.spectrum = start.spectrum;
  Eigenpairs pairs = job.timed("solve", [&] { return start.solve(job, window.filtered, terms, options); });
  start.spectrum = pairs.spectrum;
  return pairs;
}

}  // namespace

EigsSeries run_eigs_in_time(Job& job, InputRows rows, const EigsSettings& settings, TimeSettings time) {
  require_ranges(ranges_of(settings) + ranges_of(time));
  time = with_checkpoints(job, std::move(time));
  const auto analyse = [&](FilteredWindow window, TimeState& state, TimeStep& step) {
    Eigenpairs pairs = solve_step(job, rows, settings, std::move(window), state.start);
    step.eigenvalues = std::move(pairs.values);
    step.residuals = std::move(pairs.residuals);
    step.converged = pairs.converged;
  };
  TimeSeries series =
      step_through_time(job, rows, time, open_state(job, rows, time, recipe_of(settings), 0), analyse);

  const std::vector<TimeStep>& steps = series.steps;
  const TimeStep& last = *std::find_if(steps.rbegin(), steps.rend(), has_edges);
  EigsResult result;
  result.pairs.values = last.eigenvalues;
  result.pairs.residuals = last.residuals;
  result.pairs.vectors = std::move(series.last_solve.vectors);
  result.pairs.converged =
      std::all_of(steps.begin(), steps.end(), [](const TimeStep& step) { return step.converged; });
  result.pairs.products = job.products;
  result.vertices = std::move(series.last_solve.vertices);
  result.names = std::move(rows.data.names);
  result.kind = series.kind;
  result.counts = {last.vertices, last.edges};
  if (result.kind != GraphKind::undirected)
    split_into_singular_vectors(job.comm, result.vertices, result.pairs);
  return {std::move(series), std::move(result)};
}

}  // namespace residua
