#include "subgraphs/statistics/calibration.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "model/edge_weights.hpp"
#include "model/null_graphs.hpp"
#include "subgraphs/searched_graph.hpp"
#include "subgraphs/set_totals.hpp"

namespace residua {
namespace {

/// Scores this close, as a share of their size, count as equal.
constexpr double kTie = 1e-6;
constexpr double kRounding = 1e-10;

constexpr std::size_t kRecentringSamples = 4;

/// A figure of the graph, and by how many times the usual tolerance it may differ between like graphs.
struct Trait {
  std::string_view name;
  double value;
  double latitude;
};

/// Of the vertices' sums of squared weights, in units of the mean weight: degrees, if there are no weights.
struct RowEnergy {
  double at_an_edge;  ///< The mean over the ends of edges.
  double largest;
  double unit;
};

/// Collective.
RowEnergy row_energy(const Graph& graph) {
  const double unit = edge_weights(graph).mean;
  const Adjacency& rows = *graph.adjacency;
  std::array<double, 2> sums{};
  double largest = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    double energy = 0;
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      energy += std::pow(rows.weight(entry) / unit, 2);
    }
    sums[0] += energy;
    sums[1] += energy * energy;
    largest = std::max(largest, energy);
  }
  graph.comm.sum_each(sums);
  return {sums[1] / sums[0], graph.comm.max(largest), unit};
}

/// Collective. A random residual's norm follows this, so dividing by it lets like graphs, in any unit of
/// weight, share a calibration.
double score_unit(const Graph& graph, const StatisticOptions& options) {
  if (!scales_with_weights(options.name)) return 1;
  const RowEnergy energy = row_energy(graph);
  return energy.unit * std::sqrt(energy.at_an_edge);
}

/// Collective.
std::vector<Trait> traits_of(const Graph& graph, const FittedModel& model) {
  const RowEnergy energy = row_energy(graph);
  return {{"connected vertices", static_cast<double>(graph.counts.connected), 1},
          {"edges", static_cast<double>(graph.counts.edges), 1},
          {"categories", static_cast<double>(model.summary.categories), 1},
          {graph.weighted ? "mean squared weight around an edge's end" : "mean degree of an edge's end",
           energy.at_an_edge, 2},
          {graph.weighted ? "largest squared weight around a vertex" : "largest degree", energy.largest, 5}};
}

std::string settings_of(const Graph& graph, const ModelSummary& model, const StatisticOptions& asked) {
  const StatisticOptions options = with_defaults(asked);
  const DegreeOffset offset =
      model.dispersion && model.matches_degrees ? DegreeOffset::always : DegreeOffset::automatic;
  return fmt::format("--statistic {} -k {} --tol {} --max-size {} {} ({}, {})", options.name,
                     options.eigenvectors, options.tolerance, options.max_size,
                     spell_model({model.name, model.category, model.covariates, offset}), name_of(graph.kind),
                     graph.weighted ? "weighted" : "unweighted");
}

Scores mean_of(const std::vector<Scores>& draws) {
  Scores mean(draws.front().size());
  for (const Scores& draw : draws) {
    for (std::size_t index = 0; index < mean.size(); ++index)
      mean[index] += draw[index] / static_cast<double>(draws.size());
  }
  return mean;
}

/// Each of the graph and the draws is read against all the others, so that none is treated differently.
double p_value_among(Scores observed, std::vector<Scores> others) {
  const double value = read_scores(observed, others).value;
  std::size_t as_high = 1;
  for (std::size_t draw = 0; draw < others.size(); ++draw) {
    std::swap(observed, others[draw]);
    as_high += read_scores(observed, others).value >= value - kTie * std::abs(value) ? 1 : 0;
    std::swap(observed, others[draw]);
  }
  return static_cast<double>(as_high) / static_cast<double>(others.size() + 1);
}

}  // namespace

Calibration calibrate(const Graph& graph, const FittedModel& model, const Refit& refit,
                      const StatisticOptions& options, std::size_t samples, const EigenSolver& solve,
                      DrawLog log) {
  Calibration calibration{settings_of(graph, model.summary, options), {}, std::move(log.done)};
  for (const Trait& trait : traits_of(graph, model)) calibration.traits.push_back(trait.value);
  StatisticOptions quiet = options;
  quiet.name_vertices = false;
  quiet.progress = {};
  const NullGraphs nulls(graph, model, options.seed);
  for (std::size_t sample = calibration.draws.size(); sample < samples; ++sample) {
    options.progress.status("simulating the model", fmt::format("{} of {}", sample + 1, samples));
    const Graph drawn = nulls.draw(sample);
    Scores& scores =
        calibration.draws.emplace_back(measure_statistic(drawn, refit(drawn), quiet, solve).scores);
    const double unit = score_unit(drawn, options);
    for (double& score : scores) score /= unit;
    if (log.after_draw) log.after_draw(calibration.draws);
  }
  return calibration;
}

std::string why_unsuitable(const Calibration& calibration, const Graph& graph, const FittedModel& model,
                           const StatisticOptions& options) {
  const std::string settings = settings_of(graph, model.summary, options);
  const std::vector<Trait> traits = traits_of(graph, model);
  if (calibration.settings != settings || calibration.traits.size() != traits.size()) {
    return fmt::format("it was made for {}, not for {}", calibration.settings, settings);
  }
  // The larger the graph, the less its statistics vary, and the smaller the difference that would show.
  const double tolerance = std::clamp(4 / std::sqrt(static_cast<double>(graph.counts.edges)), 0.01, 0.1);
  for (std::size_t index = 0; index < traits.size(); ++index) {
    const Trait& trait = traits[index];
    if (std::abs(std::log(trait.value / calibration.traits[index])) <= trait.latitude * tolerance) continue;
    return fmt::format("it was made for an unlike graph ({}: {:.8g} there, {:.8g} here)", trait.name,
                       calibration.traits[index], trait.value);
  }
  return {};
}

Calibration recentre(Calibration calibration, const Graph& graph, const FittedModel& model,
                     const Refit& refit, const StatisticOptions& options, const EigenSolver& solve) {
  const std::vector<Trait> traits = traits_of(graph, model);
  const auto same = [](const Trait& trait, double own) {
    return std::abs(trait.value - own) <= kRounding * own;
  };
  if (std::equal(traits.begin(), traits.end(), calibration.traits.begin(), same)) return calibration;
  const Scores here = mean_of(calibrate(graph, model, refit, options, kRecentringSamples, solve).draws);
  const Scores there = mean_of(calibration.draws);
  const auto count = static_cast<double>(calibration.draws.size());
  const double stretch = std::sqrt((1 + 1.0 / kRecentringSamples) * count / std::max(1.0, count - 1));
  for (Scores& draw : calibration.draws) {
    for (std::size_t index = 0; index < draw.size(); ++index)
      draw[index] = here[index] + stretch * (draw[index] - there[index]);
  }
  return calibration;
}

Judgement judge_measurement(const Graph& graph, const Expectation& expectation, Measurement measurement,
                            const Calibration& calibration, const StatisticOptions& options, double level) {
  const double unit = score_unit(graph, options);
  for (double& score : measurement.scores) score /= unit;
  const Reading reading = read_scores(measurement.scores, calibration.draws);
  const double p_value = p_value_among(measurement.scores, calibration.draws);
  const double log_evidence = std::log(1 / p_value);
  Judgement verdict{reading.value * unit, {p_value <= level, p_value, log_evidence, {}}};
  std::vector<VertexId>& named = measurement.sets[reading.candidate];
  if (named.empty()) return verdict;
  std::vector<AnomalousSet>& sets = verdict.detection.sets;
  sets.push_back({std::move(named), p_value, log_evidence});
  count_edges_inside(graph, sets);
  expect_edges_inside(graph, SearchedGraph(graph, expectation, {}).expectation(), expectation, sets);
  return verdict;
}

}  // namespace residua
