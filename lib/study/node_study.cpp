#include "study/node_study.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <utility>

#include "core/error.hpp"
#include "io/read_graph.hpp"
#include "nodes/methods.hpp"
#include "study/node_trial.hpp"
#include "study/ranges.hpp"
#include "study/study_graph.hpp"
#include "study/trial_pool.hpp"

namespace residua {
namespace {

/// A trial's stage is one of these, its subject a reproducer, its size a place in a sweep and its index a
/// seed.
enum class Stage : std::uint32_t { original, reduced, separation, crossing };

/// A trial gets a rank for every so many edges and attribute values.
constexpr double kItemsPerRank = 1 << 22;

Interval clamped(Interval interval, double least) {
  return {interval.value, std::max(interval.low, least), std::min(interval.high, 1.0)};
}

class Experiment {
 public:
  Experiment(TrialPool& pool, const NodeStudySettings& settings) : pool_(pool), settings_(settings) {}

  /// Collective on the team.
  void take(InputRows rows) {
    if (!settings_.reduced.empty()) graphs_.emplace_front(pool_.team(), rows, settings_, settings_.reduced);
    graphs_.emplace_front(pool_.team(), std::move(rows), settings_, settings_.scoring.features.only);
  }

  /// Collective on the team. The labels of the first seed's graph.
  void count_labels(NodeStudy& study) {
    with_graph({}, [&](const LabelledGraph& graph) {
      study.judged = graph.labels().judged();
      study.anomalies = graph.labels().anomalies();
    });
  }

  /// Collective.
  std::vector<MethodFigures> run(Stage stage, std::uint32_t place = 0) {
    const bool is_sweep = stage == Stage::separation || stage == Stage::crossing;
    std::vector<std::string> detectors = settings_.detectors;
    if (is_sweep) detectors.resize(1);
    std::vector<TrialId> trials;
    for (std::uint32_t reproducer = 0; reproducer < settings_.reproducers.size(); ++reproducer) {
      for (std::uint32_t seed = 0; seed < settings_.seeds; ++seed)
        trials.push_back({static_cast<std::uint32_t>(stage), reproducer, place, seed});
    }
    pool_.run(
        trials, [&](TrialId id) { return trial(id, detectors); },
        is_sweep ? "sweeping" : "comparing the methods");
    std::vector<MethodFigures> methods;
    for (std::size_t detector = 0; detector < detectors.size(); ++detector) {
      const std::size_t first = methods.size();
      for (std::size_t start = 0; start < trials.size(); start += settings_.seeds)
        methods.push_back(figures({&trials[start], settings_.seeds}, detector));
      add_gains({&methods[first], methods.size() - first});
    }
    return methods;
  }

 private:
  [[nodiscard]] std::uint64_t seed_of(TrialId id) const { return pool_.team().seed + id.index; }

  template <class Work>
  void with_graph(TrialId id, const Work& work) {
    if (!graphs_.empty()) return work(graphs_[id.stage]);
    const auto stage = static_cast<Stage>(id.stage);
    GeneratorOptions generator = settings_.generator;
    generator.seed = seed_of(id);
    if (stage == Stage::separation) generator.thanksgiving.separation = settings_.separations[id.size];
    if (stage == Stage::crossing) generator.thanksgiving.cross = settings_.crossings[id.size];
    LabelledGraph graph(pool_.team(), generator, settings_,
                        stage == Stage::reduced ? settings_.reduced : settings_.scoring.features.only);
    work(graph);
  }

  /// Each detector's area, and the two ends of its interval.
  TrialPool::Numbers trial(TrialId id, const std::vector<std::string>& detectors) {
    nodes::Options options = settings_.scoring.method;
    options.reproduce = settings_.reproducers[id.subject];
    options.seed = seed_of(id);
    TrialPool::Numbers numbers;
    with_graph(id, [&](LabelledGraph& graph) {
      for (const Interval& area : graph.judge(options, detectors))
        numbers.insert(numbers.end(), {area.value, area.low, area.high});
    });
    return numbers;
  }

  [[nodiscard]] MethodFigures figures(Span<const TrialId> seeds, std::size_t detector) const {
    std::array<std::vector<double>, 3> parts;
    for (const TrialId id : seeds) {
      for (std::size_t part = 0; part < parts.size(); ++part)
        parts[part].push_back(pool_.find(id)->at(detector * parts.size() + part));
    }
    const Interval mean = clamped(mean_of(parts[0]), 0);
    return {settings_.detectors[detector],
            settings_.reproducers[seeds[0].subject],
            parts[0],
            mean,
            {mean.value, mean_of(parts[1]).value, mean_of(parts[2]).value},
            {}};
  }

  static void add_gains(Span<MethodFigures> methods) {
    const auto* alone = std::find_if(methods.begin(), methods.end(),
                                     [](const auto& each) { return each.reproduce == "none"; });
    for (MethodFigures& method : methods) {
      if (alone == methods.end() || &method == alone) continue;
      std::vector<double> gains = method.by_seed;
      std::transform(gains.begin(), gains.end(), alone->by_seed.begin(), gains.begin(), std::minus());
      method.gain = clamped(mean_of(gains), -1);
    }
  }

  TrialPool& pool_;
  const NodeStudySettings& settings_;
  std::deque<LabelledGraph> graphs_;  ///< The user's, by stage.
};

void check_settings(const NodeStudySettings& settings) {
  require_input(!settings.detectors.empty() && !settings.reproducers.empty() && settings.seeds > 0,
                "a study needs a detector, a reproduction and a seed");
  for (const std::string& name : settings.detectors) nodes::find_detector(name);
  for (const std::string& name : settings.reproducers) nodes::find_reproducer(name);
  const ReadOptions& read = settings.files.read;
  require_input(!settings.files.paths.empty() ||
                    (settings.labels.empty() && settings.label.empty() && read.attributes.empty() &&
                     read.weight.empty() && read.kind == GraphKind::undirected),
                "--labels, --label, --attributes, --weight, --directed and --bipartite need a graph");
}

/// Collective.
int team_size(const Job& job, const NodeStudySettings& settings, const std::optional<InputRows>& rows) {
  const GeneratorOptions& generator = settings.generator;
  double items =
      std::ldexp(generator.degree / 2 + generator.thanksgiving.features, static_cast<int>(generator.scale));
  if (rows) {
    GraphFiles files = settings.files;
    if (!settings.labels.empty()) files.paths.push_back(settings.labels);
    if (!can_read_again(job.comm, files)) return job.comm.size();
    const VertexAttributes& table = rows->data.attributes;
    items =
        job.comm.sum(static_cast<double>(rows->data.edges.size() + table.ids.size() * table.columns.size()));
  }
  return static_cast<int>(std::clamp<double>(std::ceil(items / kItemsPerRank), 1, job.comm.size()));
}

}  // namespace

NodeStudy run_node_study(Job& job, const NodeStudySettings& settings) {
  require_ranges(ranges_of(settings));
  check_settings(settings);
  NodeStudy study;
  study.seeds = settings.seeds;
  study.thanksgiving = settings.generator.thanksgiving;
  std::optional<InputRows> rows;
  if (!settings.files.paths.empty()) study.origin = rows.emplace(load_rows(job, settings.files)).origin;
  const bool generated = !rows;
  TrialPool pool(job, team_size(job, settings, rows));
  if (pool.teams() > 1) rows.reset();
  Experiment experiment(pool, settings);
  job.timed("prepare", [&] {
    pool.on_each_team([&] {
      pool.team().progress = generated ? Progress() : job.progress;
      if (!generated) experiment.take(rows ? std::move(*rows) : load_rows(pool.team(), settings.files));
      pool.team().progress = {};
      experiment.count_labels(study);
    });
  });
  job.timed("solve", [&] {
    study.original = experiment.run(Stage::original);
    if (!settings.reduced.empty()) study.reduced = experiment.run(Stage::reduced);
    for (std::uint32_t place = 0; generated && place < settings.separations.size(); ++place)
      study.separations.push_back({settings.separations[place], experiment.run(Stage::separation, place)});
    for (std::uint32_t place = 0; generated && place < settings.crossings.size(); ++place)
      study.crossings.push_back({settings.crossings[place], experiment.run(Stage::crossing, place)});
  });
  pool.finish();
  return study;
}

}  // namespace residua
