#include "study/roc_trial.hpp"

#include <algorithm>

#include "core/merging.hpp"
#include "pipeline/layout.hpp"
#include "study/roc_scene.hpp"
#include "subgraphs/baselines/baselines.hpp"
#include "subgraphs/lasting_ties.hpp"
#include "subgraphs/statistics/calibration.hpp"

namespace residua {
namespace {

constexpr std::size_t kNumbersPerSighting = 5;
constexpr const char* kStatisticWithReference = "l1";

/// Counts of vertices, whatever their roles.
struct SharedVertices {
  double reported;
  double shared;
};

SharedVertices overlap_of(Span<const VertexId> members, const std::vector<VertexId>& signal) {
  std::vector<VertexId> names(members.size());
  std::transform(members.begin(), members.end(), names.begin(), without_role);
  sort_distinct(names);
  const auto shared = std::count_if(names.begin(), names.end(), [&](VertexId id) {
    return std::binary_search(signal.begin(), signal.end(), id);
  });
  return {static_cast<double>(names.size()), static_cast<double>(shared)};
}

/// Scores the sets that a detector reports, best first. Only those that `count` can recover the signal.
Sighting judge(double score, const std::vector<SharedVertices>& sets, const std::vector<VertexId>& signal,
               bool count) {
  Sighting sighting{score};
  if (sets.empty() || signal.empty()) return sighting;
  const auto size = static_cast<double>(signal.size());
  sighting.precision = sets[0].shared / std::max(sets[0].reported, 1.0);
  sighting.recall = sets[0].shared / size;
  const auto match = std::find_if(sets.begin(), sets.end(), [&](SharedVertices set) {
    return 2 * set.shared >= set.reported + size - set.shared;
  });
  if (count && match != sets.end()) sighting.rank = static_cast<double>(match - sets.begin() + 1);
  return sighting;
}

/// Collective.
Sighting try_baseline(const Graph& graph, const std::string& name, const std::vector<VertexId>& signal) {
  const DenseSet found = run_baseline(graph, name);
  const SharedVertices mine = overlap_of(found.members, signal);
  return judge(found.value, {{graph.comm.sum(mine.reported), graph.comm.sum(mine.shared)}}, signal, true);
}

CorruptionOptions seeded(CorruptionOptions options, std::uint64_t seed) {
  options.seed = seed;
  return options;
}

}  // namespace

Sighting sighting_at(const TrialPool::Numbers& numbers, std::size_t place) {
  const double* first = &numbers.at(place * kNumbersPerSighting);
  return {first[0], first[1] != 0, first[2], first[3], first[4]};
}

TrialRunner::TrialRunner(TrialPool& pool, const RocSettings& settings, const RocPlan& plan,
                         const Background& background)
    : team_(pool.team()),
      settings_(settings),
      plan_(plan),
      background_(background),
      references_(plan.arms.size()) {
  solve_ = [&team = team_](const Graph& graph, const OperatorTerms& terms, const EigenOptions& options) {
    return solve_eigenproblem(team, *lay_out(team, graph, banding_for(options)), terms, options);
  };
  std::vector<TrialId> wanted;
  for (std::uint32_t arm = 0; arm < plan.arms.size(); ++arm) {
    if (plan.arms[arm].name.detector != kStatisticWithReference) continue;
    for (std::uint32_t index = 0; index < settings.null_samples; ++index)
      wanted.push_back({reference_stage, arm, 0, index});
  }
  pool.run(
      wanted, [&](TrialId id) { return reference_scores(id); }, "calibrating the L1 norm");
  for (const TrialId id : wanted) {
    if (!pool.find(id)->empty()) references_[id.subject].push_back(*pool.find(id));
  }
}

std::uint64_t TrialRunner::seed_of(TrialId id) const {
  return RandomKey(team_.seed, "trial").branch(id.stage).branch(id.size).stream(id.index)();
}

StatisticOptions TrialRunner::statistic_options(const Arm& arm, std::uint64_t seed) const {
  const DetectOptions& search = settings_.search;
  return {arm.name.detector, search.eigenvectors, search.tolerance, search.max_size, true, seed, {}};
}

/// A background that never changes gives no spread, so its reference comes from the model, as in `detect`.
Scores TrialRunner::reference_scores(TrialId id) const {
  const Arm& arm = plan_.arms[id.subject];
  const std::uint64_t seed = seed_of(id);
  const Graph graph = Scene(team_.comm, background_.rows(seed), background_.kind(), background_.taps())
                          .seen(plan_.views[arm.view], seeded(settings_.corruption, seed));
  if (graph.counts.edges == 0) return {};
  const auto fit = [&](const Graph& each) { return fit_model(each, background_.attributes(), arm.model); };
  StatisticOptions options = statistic_options(arm, seed);
  options.name_vertices = false;
  if (!background_.is_fixed())
    return measure_statistic(graph, fit(graph).expectation, options, solve_).scores;
  const Refit refit = [&](const Graph& drawn) { return fit(drawn).expectation; };
  return calibrate(graph, fit(graph), refit, options, 1, solve_).draws[0];
}

Sighting TrialRunner::search(std::size_t arm, const Graph& graph, const Expectation& expectation,
                             const std::vector<VertexId>& signal, std::uint64_t seed,
                             bool lasting_ties) const {
  if (plan_.arms[arm].name.detector != kDefaultStatistic) {
    const Measurement found =
        measure_statistic(graph, expectation, statistic_options(plan_.arms[arm], seed), solve_);
    const Reading reading = read_scores(found.scores, references_[arm]);
    return judge(reading.value, {overlap_of(found.sets[reading.candidate], signal)}, signal, true);
  }
  DetectOptions options = settings_.search;
  options.seed = seed;
  options.max_sets = settings_.top;
  Detection detection = detect_subgraphs(graph, expectation, solve_, options);
  if (lasting_ties && detection.detected) admit_lasting_ties(graph, expectation, options, detection.sets);
  std::vector<SharedVertices> sets;
  for (const AnomalousSet& set : detection.sets) sets.push_back(overlap_of(set.vertices, signal));
  Sighting sighting = judge(detection.log_evidence, sets, signal, detection.detected);
  sighting.alarm = detection.detected;
  return sighting;
}

TrialPool::Numbers TrialRunner::run(TrialId id, const std::optional<Plant>& signal, Share arms) const {
  const std::uint64_t seed = seed_of(id);
  EdgeList rows = background_.rows(seed);
  std::vector<VertexId> planted;
  if (signal)
    planted = plant_sets(team_.comm, rows, {background_.scheduled(*signal)}, seed, background_.kind())[0]
                  .vertices();
  planted.erase(std::unique(planted.begin(), planted.end()), planted.end());
  const bool weights_are_durations = background_.taps().size() > 1 && !rows.weighted;
  const Scene scene(team_.comm, std::move(rows), background_.kind(), background_.taps());

  TrialPool::Numbers numbers;
  std::optional<Graph> graph;
  for (std::size_t place = arms.first; place < arms.last; ++place) {
    const Arm& arm = plan_.arms[place];
    const View& view = plan_.views[arm.view];
    if (!graph || arm.view != plan_.arms[place - 1].view)
      graph = scene.seen(view, seeded(settings_.corruption, seed));
    Sighting sighting;
    if (arm.name.baseline) {
      sighting = try_baseline(*graph, arm.name.detector, planted);
    } else if (graph->counts.edges > 0) {
      const Expectation expectation = fit_model(*graph, background_.attributes(), arm.model).expectation;
      sighting = search(place, *graph, expectation, planted, seed,
                        weights_are_durations && view.mechanisms.size() < 2);
    }
    numbers.insert(numbers.end(), {sighting.score, sighting.alarm ? 1.0 : 0.0, sighting.precision,
                                   sighting.recall, sighting.rank});
  }
  return numbers;
}

}  // namespace residua
