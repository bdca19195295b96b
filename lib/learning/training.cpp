#include "learning/training.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"

namespace residua::learning {
namespace {

using links::Network;

constexpr std::uint64_t kFewestOfEachClass = 5;
/// Of the examples. Whether a vertex stays active is the easier question.
constexpr std::uint64_t kActivityShare = 4;

void require_both_classes(const Training& training) {
  const char* ends = training.model.graph.timed ? "have rows in both periods" : "keep a link";
  require_input(
      training.linked_examples >= kFewestOfEachClass,
      fmt::format("only {} of the links to learn from are new ones between vertices that {}, and at least {} "
                  "are needed; raise --holdout or move --since, or score with a --method",
                  training.new_links, ends, kFewestOfEachClass));
  require_input(training.examples - training.linked_examples >= kFewestOfEachClass,
                fmt::format("nearly all pairs of the vertices that {} are links, so there is nothing to tell "
                            "them from; score with a --method",
                            ends));
}

/// Collective. Whether both ends of a pair have links in `later`. The draw does not depend on that.
Classifier fit_activity(GraphFeatures& features, const Network& earlier, const Network& later,
                        std::uint64_t count, std::uint64_t seed) {
  Examples mine{{draw_candidates(earlier, count, seed), {}}, {}, {}};
  features.add_columns(mine.table, links::OwnLink::kept);
  const links::AtEnds<LocalId> degrees =
      links::ask_ends(later.comm(), mine.table.pairs,
                      [&](links::Pair pair) { return later.degree(later.find_owned(pair.source)); });
  for (std::size_t row = 0; row < mine.table.rows(); ++row)
    mine.links.push_back(degrees.source[row] > 0 && degrees.target[row] > 0 ? 1 : 0);
  mine.offsets.assign(mine.table.rows(), 0.0F);
  const Examples all = gather_examples(later.comm(), mine);
  Classifier activity;
  activity.features = all.table.names();
  activity.logistic = fit_logistic(later.comm(), all.table.select(activity.features), all.links).model;
  return activity;
}

}  // namespace

Training train_link_model(const links::Evidence& earlier, const Network& later,
                          const VertexAttributes& attributes, const TrainingOptions& options) {
  const Network& known = *earlier.network;
  const Communicator& comm = known.comm();
  Training training;
  LinkModel& model = training.model;
  model.graph = {known.graph().kind, known.graph().weighted, earlier.rows != nullptr};
  model.attributes = options.attributes;

  options.progress.status("drawing examples");
  const std::uint64_t most = std::min(options.examples, most_examples_for(options.classifier));
  Sample sample = draw_examples(known, model.graph.timed ? later : known, later, most, options.seed);
  Examples& mine = sample.examples;
  model.sampling = sample.rates;
  training.new_links = sample.new_links;
  training.candidates = sample.candidates;
  training.examples = comm.sum<std::uint64_t>(mine.links.size());
  training.linked_examples =
      comm.sum(static_cast<std::uint64_t>(std::count(mine.links.begin(), mine.links.end(), 1)));
  require_both_classes(training);

  options.progress.status("finding features");
  AttributeFeatures attribute_features(comm, attributes, model.attributes, model.graph.kind);
  GraphFeatures features(earlier, model.graph, options.progress);
  features.add_columns(mine.table, links::OwnLink::kept);
  attribute_features.add_columns(mine.table, links::OwnLink::kept);
  mine.offsets = model.sampling.offsets(mine.table, model.graph.kind);
  if (options.extend) options.extend(mine, model.parts);
  if (model.graph.timed) {
    const std::uint64_t count = std::min(training.examples, options.examples / kActivityShare);
    model.activity = fit_activity(features, known, later, count, options.seed + 1);
  }

  options.progress.status("fitting", options.classifier);
  const Examples all = gather_examples(comm, mine);
  ClassifierFit fit = fit_classifier(comm, all, options.classifier, options.seed);
  model.classifier = std::move(fit.classifier);
  training.validation = validate(comm, all, model.sampling, fit.held_out_log_odds, model.classifier.features);
  return training;
}

}  // namespace residua::learning
