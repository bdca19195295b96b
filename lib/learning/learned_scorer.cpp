#include "learning/learned_scorer.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/merging.hpp"
#include "links/methods.hpp"

namespace residua::learning {
namespace {

using links::Prediction;

/// The rows of the table that a rank holds at once.
constexpr double kRowsPerRound = 1 << 19;

/// Each method proposes this many times the pairs that are asked for, overall and for one vertex, and no
/// fewer than `kFewestProposals` in all.
constexpr std::size_t kProposalsOverall = 10;
constexpr std::size_t kProposalsPerVertex = 4;
constexpr std::size_t kFewestProposals = 10'000;
constexpr std::size_t kMostAskedFor = std::size_t{1} << 48;

/// Collective. Adds this rank's share of the first `count` of all ranks' sorted predictions, or all for 0.
void take_first(const Communicator& comm, const Buffer<Prediction>& sorted, std::uint64_t count,
                links::Pairs& pairs) {
  std::size_t taken = sorted.size();
  const auto round = [&](std::size_t first, std::size_t last) {
    std::vector<Prediction> next =
        comm.gather_all(Span<const Prediction>(sorted).subspan(first, last - first));
    if (next.size() < count) {
      count -= next.size();
      return true;
    }
    std::sort(next.begin(), next.end());
    taken = static_cast<std::size_t>(std::upper_bound(sorted.begin(), sorted.end(), next[count - 1]) -
                                     sorted.begin());
    return false;
  };
  if (count > 0) for_each_round(comm, sorted, kFewestProposals, round);
  for (std::size_t item = 0; item < taken; ++item) pairs.push_back(sorted[item].pair);
}

}  // namespace

LearnedScorer::LearnedScorer(const LinkModel& model, const links::Evidence& evidence,
                             const VertexAttributes& attributes, Activity activity, const Progress& progress)
    : Scorer(evidence.network),
      model_(model),
      features_(evidence, model.graph, progress),
      predicts_activity_(model.graph.timed && activity == Activity::predicted) {
  options_.progress = progress;
  add_source(std::make_unique<AttributeFeatures>(comm(), attributes, model.attributes, model.graph.kind));
}

links::Scores LearnedScorer::compute(const links::Pairs& pairs, links::OwnLink /*own*/) {
  return probabilities(pairs, links::OwnLink::left_out);
}

links::Scores LearnedScorer::probabilities(const links::Pairs& pairs, links::OwnLink own) {
  links::Scores scores;
  scores.reserve(pairs.size());
  const auto round = [&](std::size_t first, std::size_t last) {
    options_.progress.status("scoring", fmt::format("{}% of the pairs", 100 * first / (pairs.size() + 1)));
    FeatureTable table{{pairs.data() + first, pairs.data() + last}, {}};
    features_.add_columns(table, own);
    for (const auto& source : sources_) source->add_columns(table, own);
    Buffer<double> linking =
        model_.classifier.log_odds(table, model_.sampling.offsets(table, model_.graph.kind));
    for (const auto& source : sources_) source->revise(table.pairs, linking);
    const Buffer<double> active = predicts_activity_ ? model_.activity.log_odds(table, {}) : Buffer<double>();
    for (std::size_t row = 0; row < table.rows(); ++row)
      scores.push_back(
          {probability_of(linking[row]) * (predicts_activity_ ? probability_of(active[row]) : 1), 0});
  };
  for_each_run(
      comm(), pairs.size(), kRowsPerRound, [](std::size_t) { return 1; }, round);
  return scores;
}

std::vector<links::Scorer*> LearnedScorer::proposers(std::size_t top) {
  if (top == 0) return {&features_.scorer(View::links, "local-walk")};
  const std::string closest(links::default_predictor(model_.graph.kind, links::Sides::across));
  std::vector<links::Scorer*> all = {&features_.scorer(View::recent, "preferential-attachment"),
                                     &features_.scorer(View::links, closest)};
  if (model_.graph.timed || model_.graph.weighted) all.push_back(&features_.scorer(View::recent, closest));
  if (model_.graph.kind != GraphKind::bipartite) all.push_back(&features_.scorer(View::links, "jaccard"));
  return all;
}

Buffer<Prediction> LearnedScorer::rescored(links::Pairs pairs) {
  pairs = links::deliver(comm(), std::move(pairs));
  sort_distinct(pairs);
  // None of them is a link, which saves looking.
  const links::Scores scores = probabilities(pairs, links::OwnLink::kept);
  Buffer<Prediction> predictions(pairs.size());
  for (std::size_t pair = 0; pair < pairs.size(); ++pair)
    predictions[pair] = {pairs[pair], links::settled(scores[pair])};
  return predictions;
}

Buffer<Prediction> LearnedScorer::predict_overall(std::size_t top) {
  const std::size_t count =
      top == 0 ? 0 : std::max(kFewestProposals, kProposalsOverall * std::min(top, kMostAskedFor));
  links::Pairs pairs;
  for (links::Scorer* proposer : proposers(top))
    take_first(comm(), links::predict_overall(*proposer, network(), count, options_), count, pairs);
  for (const auto& source : sources_) source->propose({count}, pairs);
  Buffer<Prediction> predictions = rescored(std::move(pairs));
  std::sort(predictions.begin(), predictions.end());
  return predictions;
}

Buffer<Prediction> LearnedScorer::predict_per_vertex(std::size_t top,
                                                     const std::optional<std::vector<VertexId>>& sources) {
  const std::uint64_t vertices = sources ? sources->size() : network().graph().counts.vertices;
  const std::size_t count =
      top == 0 ? 0
               : std::max(kFewestProposals / std::max<std::uint64_t>(vertices, 1),
                          kProposalsPerVertex * std::min(top, kMostAskedFor) + kProposalsOverall);
  return best_of_shortlists(top, count, sources);
}

Buffer<Prediction> LearnedScorer::best_of_shortlists(std::size_t top, std::size_t length,
                                                     const std::optional<std::vector<VertexId>>& sources) {
  links::Pairs pairs;
  for (links::Scorer* proposer : proposers(top)) {
    for (const Prediction& each : links::predict_per_vertex(*proposer, network(), length, sources, options_))
      pairs.push_back(each.pair);
  }
  Wanted wanted{length, true, sources};
  if (sources) sort_distinct(*wanted.sources = comm().gather_all(*sources));
  for (const auto& source : sources_) source->propose(wanted, pairs);
  Buffer<Prediction> predictions = rescored(std::move(pairs));
  std::sort(predictions.begin(), predictions.end(), links::BySource());
  return links::first_of_each_source(predictions, top);
}

}  // namespace residua::learning
