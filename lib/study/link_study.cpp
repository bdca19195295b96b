#include "study/link_study.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "graph/edge_rows.hpp"
#include "graph/totals.hpp"
#include "links/history.hpp"
#include "links/methods.hpp"
#include "pipeline/links/link_scoring.hpp"
#include "study/ranges.hpp"

namespace residua {
namespace {

constexpr std::uint32_t kMostSkewPoints = 10;
constexpr double kUsualDecay = 0.7;

std::vector<Predictor> usual_predictors(const InputRows& rows, const links::ScoreOptions& common) {
  std::vector<Predictor> predictors;
  for (const char* method : {"preferential-attachment", "common-neighbors", "katz", "adamic-adar", "jaccard",
                             "resource-allocation", "local-walk"}) {
    Predictor predictor{method, common};
    predictor.options.method = method;
    if (links::has_meaning(predictor.options, rows.kind)) predictors.push_back(std::move(predictor));
  }
  if (!rows.data.edges.timed || common.decay) return predictors;
  Predictor& summary = predictors.emplace_back(Predictor{"", common});
  summary.options.method = links::default_predictor(rows.kind, links::Sides::across);
  summary.options.decay = kUsualDecay;
  summary.label = fmt::format("{}:decay={}", summary.options.method, kUsualDecay);
  return predictors;
}

/// Collective.
SkewPoint skew_of(const Communicator& comm, EdgeList edges, GraphKind kind, std::string time) {
  edges.declared.clear();
  const Graph graph = build_graph(comm, std::move(edges), kind);
  const auto targets = static_cast<double>(count_roles(comm, graph.owned_ids()).targets);
  const auto all = static_cast<double>(graph.counts.vertices);
  const double possible = kind == GraphKind::bipartite
                              ? (all - targets) * targets
                              : all * (all - 1) / (kind == GraphKind::directed ? 1 : 2);
  return {std::move(time), graph.counts.vertices, possible, graph.counts.edges};
}

/// Collective. At evenly spaced snapshots, ending with the last.
std::vector<SkewPoint> class_skew(const Communicator& comm, const InputRows& rows,
                                  const SnapshotSettings& snapshots) {
  const EdgeList& edges = rows.data.edges;
  if (!edges.timed) return {skew_of(comm, edges, rows.kind, "")};
  const Timeline timeline = plan_timeline(comm, rows, snapshots);
  if (timeline.snapshots == 0) return {};
  const auto stride = static_cast<std::uint32_t>(divide_up(timeline.snapshots, kMostSkewPoints));
  std::vector<SkewPoint> points;
  for (std::uint32_t last = (timeline.snapshots - 1) % stride; last < timeline.snapshots; last += stride) {
    const auto so_far = [&](std::size_t row) { return timeline.grid.snapshot_of(edges.time[row]) <= last; };
    points.push_back(skew_of(comm, select_rows(edges, so_far), rows.kind,
                             rows.data.time_format.spell(timeline.grid.start_of(last))));
  }
  return points;
}

/// Collective. Sets the study's time of the split and its class skew, and returns the later rows.
EdgeList split_rows(const Job& job, InputRows& rows, const LinkStudySettings& settings, LinkStudy& study) {
  Periods periods = read_periods(job.comm, rows, settings.periods);
  take_later_rows(rows.data.edges, {std::nullopt, periods.until});
  study.skew = class_skew(job.comm, rows, settings.periods.snapshots);
  EdgeList later =
      hold_out_rows(job.comm, rows, periods, settings.holdout, RandomKey(job.seed, "links held out"));
  if (periods.since) study.since = rows.data.time_format.spell(*periods.since);
  return later;
}

/// Collective. `rows` holds the earlier period, which is all that a model learned here sees.
LinkScoring scoring_for(Job& job, InputRows& rows, const Predictor& predictor,
                        const SnapshotSettings& snapshots, double since) {
  if (!predictor.learning) {
    LinkScoring scoring(job, rows, predictor.options, links::kDefaultLinkMethod, {predictor.learned});
    require_input(scoring.options().sides == links::Sides::across,
                  "--within: no link lies within one side; drop it");
    if (const auto* model = scoring.model();
        model != nullptr && (!model->graph.timed || model->latest_time >= since)) {
      job.progress.note(predictor.learned +
                        ": if the model was learned from this graph, it has seen the links that it is judged "
                        "on; --method learned learns one without them");
    }
    return scoring;
  }
  LinkLearningSettings settings = *predictor.learning;
  settings.periods = {"", "", snapshots};
  EdgeList edges = rows.data.edges;
  const ReadFacts facts = rows.data.facts;
  job.progress.note("learning from the earlier period, split once more:");
  LinkLearningResult learned = learn_links(job, rows, settings);
  rows.data.edges = std::move(edges);
  rows.data.facts = facts;
  return {job, rows, std::move(learned.training.model)};
}

/// Collective. Which candidates have a path of at most four links.
Buffer<std::uint8_t> find_near(const links::Evidence& evidence, const links::Candidates& candidates,
                               const Progress& progress, LinkStudy& study) {
  links::ScoreOptions options;
  options.method = "local-walk";
  options.progress = progress;
  const links::Scores scores =
      links::make_scorer(evidence, options)->score(candidates.pairs, links::OwnLink::kept);
  Buffer<std::uint8_t> near(scores.size());
  std::array<std::uint64_t, 2> counts{};
  for (std::size_t pair = 0; pair < scores.size(); ++pair) {
    near[pair] = scores[pair].value > 0 ? 1 : 0;
    counts[candidates.links[pair]] += near[pair];
  }
  evidence.network->comm().sum_each(counts);
  study.near_links = counts[1];
  study.near_others = static_cast<double>(counts[0]) * candidates.stands_for;
  return near;
}

void compare_predictors(Job& job, const links::Evidence& evidence, const links::Candidates& candidates,
                        const std::vector<Predictor>& predictors, std::vector<LinkScoring> scorings,
                        LinkStudy& study) {
  const Buffer<std::uint8_t> near = find_near(evidence, candidates, job.progress, study);
  for (const Predictor& predictor : predictors) {
    job.progress.status("scoring", predictor.label);
    const Stopwatch watch;
    LinkScoring scoring = std::move(scorings[study.predictors.size()]);
    links::Scorer& scorer = scoring.make_scorer(evidence);
    const links::Scores scores = links::score_as_links(scorer, candidates.pairs, links::OwnLink::kept);
    const double seconds = job.comm.max(watch.seconds());
    job.products += scorer.products();
    study.predictors.push_back(
        {predictor.label, links::evaluate_scores(job.comm, candidates, scores, near), seconds, {}});
  }
  for (PredictorResult& first : study.predictors) {
    for (const PredictorResult& second : study.predictors) {
      first.overlaps.push_back(
          links::shared_predictions(job.comm, candidates, first.evaluation, second.evaluation));
    }
  }
  for (PredictorResult& predictor : study.predictors) release(predictor.evaluation.chances);
}

}  // namespace

LinkStudy run_link_study(Job& job, InputRows rows, const LinkStudySettings& settings) {
  require_ranges(ranges_of(settings));
  std::vector<Predictor> predictors =
      settings.predictors.empty() ? usual_predictors(rows, settings.common) : settings.predictors;
  for (const std::string& path : settings.learned) predictors.push_back({path, {}, path});
  LinkStudy study;
  EdgeList later = job.timed("prepare", [&] { return split_rows(job, rows, settings, study); });
  const double since = time_range(job.comm, later).earliest;
  EvidenceNeeds needs;
  std::vector<LinkScoring> scorings;
  for (const Predictor& predictor : predictors) {
    scorings.push_back(scoring_for(job, rows, predictor, settings.periods.snapshots, since));
    needs.times = needs.times || scorings.back().needs().times;
  }
  const LinkGraphs graphs = take_link_graphs(job, rows, std::move(later), settings.periods.snapshots, needs);
  const links::Candidates candidates = job.timed("prepare", [&] {
    return links::list_candidates(*graphs.earlier.network, *graphs.later, settings.core, settings.most_pairs,
                                  job.seed);
  });
  require_input(
      candidates.fresh > 0 && candidates.unlinked > 0,
      fmt::format("{}: {} vertices have {} neighbours in both periods, and {} of their unlinked pairs link "
                  "later, so there is nothing to predict; lower --core, or split the rows elsewhere",
                  rows.origin, candidates.core, settings.core, candidates.fresh == 0 ? "none" : "all"));
  study.earlier_links = graphs.earlier.network->graph().counts.edges;
  study.core = candidates.core;
  study.new_links = candidates.fresh;
  study.candidates = candidates.unlinked + static_cast<double>(candidates.fresh);
  study.sampled = candidates.stands_for != 1;
  job.timed("solve", [&] {
    compare_predictors(job, graphs.earlier, candidates, predictors, std::move(scorings), study);
  });
  return study;
}

}  // namespace residua
