#include "pipeline/statistics.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "io/store.hpp"
#include "pipeline/checkpoints/resumable.hpp"
#include "subgraphs/searched_graph.hpp"
#include "subgraphs/statistics/calibration.hpp"

namespace residua {
namespace {

constexpr std::string_view kContent = "calibration";
constexpr double kUsualSamples = 99;
constexpr double kMostChosenSamples = 9999;

void write_calibration(const Communicator& comm, const Calibration& calibration, const std::string& path) {
  std::vector<double> scores;
  for (const Scores& draw : calibration.draws) scores.insert(scores.end(), draw.begin(), draw.end());
  const auto on_root = [&](const std::vector<double>& values) {
    return Span<const double>(values.data(), comm.is_root() ? values.size() : 0);
  };
  StoreWriter store(comm, path, kContent);
  store.write_text("settings", calibration.settings);
  store.write_array("traits", on_root(calibration.traits));
  store.write_array("scores", on_root(scores), calibration.draws.front().size());
  store.commit();
}

Calibration read_calibration(const Communicator& comm, const std::string& path) {
  const StoreReader store(comm, path);
  require_input(store.content() == kContent,
                path + ": it is not a calibration; make one with --save-calibration");
  Calibration calibration{
      store.read_text("settings"), comm.gather_all(store.read_array<double>("traits")), {}};
  const std::vector<double> scores = comm.gather_all(store.read_array<double>("scores"));
  const std::size_t width = store.shape("scores").width;
  for (std::size_t first = 0; first < scores.size(); first += width) {
    calibration.draws.emplace_back(scores.data() + first, scores.data() + first + width);
  }
  return calibration;
}

/// The fewest that can give a p-value of `level`.
double samples_for(double level) { return std::ceil(1 / level - 1 - 1e-9); }

/// Reads or simulates a calibration, saves it if asked to, and fits it to the graph.
Calibration obtain_calibration(Job& job, const Graph& graph, const FittedModel& model, const Refit& refit,
                               const StatisticSettings& settings, const StatisticOptions& options,
                               double level) {
  const EigenSolver solve = [&](const Graph& drawn, const OperatorTerms& terms, const EigenOptions& request) {
    Eigenpairs pairs = solve_on_hashed_layout(drawn, terms, request);
    job.products += pairs.products;
    return pairs;
  };
  Calibration calibration;
  if (settings.calibration.empty()) {
    const std::size_t samples = settings.null_samples > 0
                                    ? settings.null_samples
                                    : static_cast<std::size_t>(std::max(kUsualSamples, samples_for(level)));
    calibration = job.timed("simulate", [&] {
      return calibrate(graph, model, refit, options, samples, solve, resumable_draws(job, graph));
    });
  } else {
    calibration = read_calibration(job.comm, settings.calibration);
    const std::string objection = why_unsuitable(calibration, graph, model, options);
    require_input(objection.empty(), fmt::format("{}: {}; drop --calibration to simulate anew",
                                                 settings.calibration, objection));
    job.progress.note(
        "using a saved calibration; the p-value is approximate unless it was made for this graph");
  }
  if (!settings.save_calibration.empty()) write_calibration(job.comm, calibration, settings.save_calibration);
  return job.timed("simulate",
                   [&] { return recentre(std::move(calibration), graph, model, refit, options, solve); });
}

StatisticOutcome run_calibrated(Job& job, const Graph& graph, const FittedModel& model, const Refit& refit,
                                const StatisticSettings& settings, const DetectOptions& search,
                                const EigenSolver& solve) {
  const StatisticOptions options{settings.name, search.eigenvectors, search.tolerance, search.max_size,
                                 true,          search.seed,         search.progress};
  const Calibration calibration =
      obtain_calibration(job, graph, model, refit, settings, options, search.level);
  Judgement verdict =
      judge_measurement(graph, model.expectation, measure_statistic(graph, model.expectation, options, solve),
                        calibration, options, search.level);
  return {std::move(verdict.detection), {settings.name, verdict.value, calibration.draws.size()}};
}

}  // namespace

std::vector<std::string> all_statistic_names() {
  std::vector<std::string> names = statistic_names();
  names.insert(names.begin(), kDefaultStatistic);
  return names;
}

ModelOptions model_for(ModelOptions model, const StatisticSettings& settings) {
  if (model.degree_offset == DegreeOffset::automatic && settings.name == kDefaultStatistic)
    model.degree_offset = DegreeOffset::if_needed;
  return model;
}

void check_statistic_settings(Job& job, const StatisticSettings& settings, double level) {
  if (settings.name == kDefaultStatistic) {
    require_input(
        settings.calibration.empty() && settings.save_calibration.empty(),
        "the default statistic needs no calibration; choose another with --statistic, or drop the file");
    if (settings.null_samples > 0)
      job.progress.note("--null-samples is unused: the default statistic simulates nothing");
    return;
  }
  std::size_t samples = settings.null_samples;
  if (!settings.calibration.empty()) {
    samples = read_calibration(job.comm, settings.calibration).draws.size();
    require_input(settings.null_samples == 0 || settings.null_samples == samples,
                  fmt::format("{}: it holds {} samples; drop --null-samples or --calibration",
                              settings.calibration, samples));
  }
  const double needed = samples_for(level);
  require_input(
      samples > 0 || needed <= kMostChosenSamples,
      fmt::format("--level {} needs {} simulated graphs; raise it, or ask for them with --null-samples",
                  level, needed));
  if (samples > 0 && static_cast<double>(samples) < needed) {
    job.progress.note(fmt::format("{} null samples cannot give a p-value as low as --level {}; that takes {}",
                                  samples, level, needed));
  }
}

StatisticOutcome run_statistic(Job& job, const Graph& graph, const InputRows& rows,
                               const ModelOptions& options, const FittedModel& model,
                               const StatisticSettings& settings, const DetectOptions& search,
                               const EigenSolver& solve) {
  if (settings.name == kDefaultStatistic) {
    Detection detection = detect_subgraphs(graph, model.expectation, solve, search);
    const double value = detection.log_evidence;
    return {std::move(detection), {settings.name, value, 0}};
  }
  const Refit refit = [&](const Graph& drawn) {
    return fit_model(drawn, rows.data.attributes, options).expectation;
  };
  if (search.exclude.empty()) return run_calibrated(job, graph, model, refit, settings, search, solve);
  const SearchedGraph searched(graph, model.expectation, search);
  const Graph& rest = searched.kept();
  if (rest.counts.edges == 0) return {{}, {settings.name}};
  return run_calibrated(job, rest, fit_model(rest, rows.data.attributes, options), refit, settings, search,
                        solve);
}

}  // namespace residua
