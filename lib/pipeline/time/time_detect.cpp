#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "core/error.hpp"
#include "graph/overlay.hpp"
#include "graph/totals.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "pipeline/follow_up.hpp"
#include "pipeline/known_groups.hpp"
#include "pipeline/ranges.hpp"
#include "pipeline/time/set_tracker.hpp"
#include "pipeline/time/time_jobs.hpp"
#include "subgraphs/lasting_ties.hpp"
#include "subgraphs/set_totals.hpp"

namespace residua {
namespace {

// A set that holds a sixth of a step's edges has made the degrees that it is judged by. That happens in quiet
// steps, where a second search is cheap.
constexpr std::uint64_t kDominantShare = 6;
constexpr std::uint64_t kQuietEdges = 2000;

Recipe recipe_of(const DetectSettings& settings, const TimeSettings& time) {
  const DetectOptions& search = settings.search;
  return {"detect",
          spell_model(settings.model),
          fmt::format("--statistic {}", settings.statistic.name),
          fmt::format("--null-samples {}", settings.statistic.null_samples),
          fmt::format("--history {}", time.history),
          fmt::format("--level {}", search.level),
          fmt::format("--top {}", search.max_sets),
          fmt::format("--max-size {}", search.max_size),
          fmt::format("-k {}", search.eigenvectors),
          fmt::format("--tol {}", search.tolerance)};
}

/// The search at each step of one run.
class StepDetector {
 public:
  StepDetector(Job& job, const InputRows& rows, const DetectSettings& settings, DetectOptions options)
      : job_(job), rows_(rows), settings_(settings), options_(std::move(options)) {}

  void operator()(FilteredWindow window, TimeState& state, TimeStep& step) {
    // A step that is run again, with more rows, has other sets.
    if (state.shown.step == state.steps.size()) state.shown = shown = {};
    const Graph news = job_.timed("prepare", [&] { return without_habits(window.filtered, state.window); });
    window.sum.adjacency = window.filtered.adjacency = nullptr;
    if (news.counts.edges == 0) return;
    DetectOptions options = options_;
    // The news of a large window is small, but a step should cost no more than a search of the whole would.
    options.edges_of_whole = step.edges;
    const FittedModel model = fit_model(job_, news, rows_, model_for(settings_.model, settings_.statistic));
    SpectrumKeeper spectrum;
    const EigenSolver solve = solver_from(state.start);
    job_.timed("solve", [&] {
      StatisticOutcome found = run_statistic(job_, news, rows_, settings_.model, model, settings_.statistic,
                                             options, job_.wants_sketches ? spectrum.watch(solve) : solve);
      step.statistic = found.summary.value;
      Detection& detection = found.detection;
      if (!detection.detected) detection.sets.clear();
      step.p_value = detection.detected ? 1 : detection.p_value;
      if (uses_evidence() && !state.window.held().back().graph.weighted &&
          state.window.spanned().size() > 1) {
        admit_lasting_ties(news, model.expectation, options, detection.sets);
      }
      if (model.summary.matches_degrees && needs_second_search(news, state.window))
        add_dominant_sets(news, state.window, detection.sets);
      keep_news(std::move(detection.sets), state.window, step);
    });
    tracker_.identify(step.sets, state.steps);
    for (TrackedSet& found : step.sets) found.members = rows_.data.names.spell(job_.comm, found.set.vertices);
    sketch(news, spectrum, state.steps.size(), step);
    if (shown.step == state.steps.size()) state.shown = shown;
  }

  ShownSpectrum shown;

 private:
  void sketch(const Graph& news, const SpectrumKeeper& spectrum, std::size_t index, TimeStep& step) {
    std::vector<AnomalousSet> best;
    for (TrackedSet& found : Span(step.sets.data(), std::min(step.sets.size(), kSketchedSetsOfStep))) {
      found.sketch = sketch_set(news, found.set.vertices);
      best.push_back(found.set);
    }
    const double evidence = best.empty() ? std::numeric_limits<double>::lowest() : best[0].log_evidence;
    if (job_.wants_sketches && evidence >= shown.log_evidence)
      shown = {spectrum.sketch(news, best), index, evidence};
  }

  EigenSolver solver_from(WarmStart& start) {
    return [this, &start](const Graph& searched, const OperatorTerms& terms, const EigenOptions& options) {
      return start.solve(job_, searched, terms, options);
    };
  }

  [[nodiscard]] bool uses_evidence() const { return settings_.statistic.name == kDefaultStatistic; }

  [[nodiscard]] bool needs_second_search(const Graph& news, const SlidingWindow& window) const {
    return news.counts.edges <= kQuietEdges && !window.past().empty() && uses_evidence();
  }

  /// Searches against degrees that lean on the past. A dominant set goes first, unless it was found already.
  void add_dominant_sets(const Graph& news, const SlidingWindow& window, std::vector<AnomalousSet>& sets) {
    const Graph pattern = reweigh(news, {});
    ModelOptions by_degree = settings_.model;
    if (!matches_degrees(by_degree)) by_degree.degree_offset = DegreeOffset::always;
    Expectation expectation = fit_model(job_, pattern, rows_, by_degree).expectation;
    lean_on_past(expectation, pattern, window);
    WarmStart cold;
    std::vector<AnomalousSet> candidates =
        detect_subgraphs(pattern, expectation, solver_from(cold), options_).sets;
    count_edges_inside(news, candidates);
    const double mean_weight = volume_of(news) / static_cast<double>(2 * news.counts.edges);
    for (AnomalousSet& set : candidates) {
      set.expected_weight *= mean_weight;
      // Two searches share the level.
      set.log_evidence -= std::log(2);
      set.p_value = std::min(1.0, 2 * set.p_value);
      const auto same = [&](const AnomalousSet& other) { return mostly_within(set, other); };
      if (set.p_value > options_.level || set.edges * kDominantShare < news.counts.edges ||
          std::any_of(sets.begin(), sets.end(), same)) {
        continue;
      }
      const auto part = [&](const AnomalousSet& other) { return mostly_within(other, set); };
      sets.erase(std::remove_if(sets.begin(), sets.end(), part), sets.end());
      sets.insert(sets.begin(), std::move(set));
    }
  }

  /// Sets that are fading go last.
  static void keep_news(std::vector<AnomalousSet> sets, const SlidingWindow& window, TimeStep& step) {
    std::vector<std::vector<VertexId>> vertices;
    for (const AnomalousSet& set : sets) vertices.push_back(set.vertices);
    const std::vector<Standing> standings = judge_against_past(vertices, window);
    for (std::size_t set = 0; set < sets.size(); ++set) {
      if (!standings[set].news) continue;
      step.p_value = std::min(step.p_value, sets[set].p_value);
      step.sets.push_back({std::move(sets[set]), {}, standings[set]});
    }
    std::stable_partition(step.sets.begin(), step.sets.end(),
                          [](const TrackedSet& found) { return !found.standing.fading; });
  }

  Job& job_;
  const InputRows& rows_;
  const DetectSettings& settings_;
  DetectOptions options_;
  SetTracker tracker_;
};

/// Collective. The rows among all the members that each id has had, numbered by it.
void export_rows_by_id(Job& job, const InputRows& rows, const TimeSeries& series,
                       const DetectSettings& settings) {
  std::vector<RowFilter> filters;
  for (const TimeStep& step : series.steps) {
    const std::size_t top = settings.exported_sets > 0 ? settings.exported_sets : step.sets.size();
    for (const TrackedSet& found : Span(step.sets.data(), std::min(top, step.sets.size()))) {
      filters.resize(std::max<std::size_t>(filters.size(), found.id));
      add_members(filters[found.id - 1], series.kind, found.set, found.members);
    }
  }
  write_rows_behind(job, rows.files, filters, settings.export_rows);
}

}  // namespace

DetectSeries run_detect_in_time(Job& job, InputRows rows, const DetectSettings& settings, TimeSettings time) {
  require_ranges(ranges_of(time));
  time = with_checkpoints(job, std::move(time));
  require_input(settings.export_graphml.empty(),
                "--export-graphml draws one graph; with --time, use --export-rows");
  require_input(
      settings.statistic.calibration.empty() && settings.statistic.save_calibration.empty(),
      "a calibration suits one graph, and each step has its own; drop the calibration file or --time");
  TimeState state = open_state(job, rows, time, recipe_of(settings, time), time.history);
  // A step has the vertices of its own edges, so the rows need no preparing.
  DetectSettings unprepared = settings;
  unprepared.exclude.clear();
  EdgeList edges = std::exchange(rows.data.edges, {});
  DetectOptions options = prepare_detection(job, rows, unprepared);
  rows.data.edges = std::move(edges);
  for (std::vector<VertexId>& group : read_known_groups(job, settings.exclude, rows, !state.steps.empty()))
    options.exclude.push_back(std::move(group));

  StepDetector detector(job, rows, settings, options);
  detector.shown = state.shown;
  DetectSeries result{step_through_time(job, rows, time, std::move(state), std::ref(detector)),
                      options.level};
  result.spectrum = std::move(detector.shown.sketch);
  result.spectrum_step = detector.shown.step;
  const std::vector<TimeStep>& steps = result.series.steps;
  const auto tests = static_cast<double>(std::count_if(steps.begin(), steps.end(), has_edges));
  for (const TimeStep& step : steps) result.p_value = std::min(result.p_value, step.p_value * tests);
  if (!settings.export_rows.empty()) export_rows_by_id(job, rows, result.series, settings);
  return result;
}

}  // namespace residua
