#include "report/results/learning_results.hpp"

#include <fmt/core.h>

#include <cmath>

#include "report/exhibits.hpp"
#include "report/results/relational_results.hpp"

namespace residua {
namespace {

void add_examples(Document& document, const LinkLearningResult& result, const std::string& path) {
  const learning::Training& training = result.training;
  const bool timed = training.model.graph.timed;
  document.say(
      fmt::format("{} has the model (classifier: {}). Of the {:.0f} unlinked pairs of vertices that {}, {} "
                  "{}. It learned "
                  "from {} of those "
                  "and {} others, and its probabilities are corrected for that sampling.",
                  path, training.model.classifier.name, training.candidates,
                  timed ? "have rows in both periods" : "keep a link", training.new_links,
                  timed ? "link from " + result.since + " on" : "are links that were held out",
                  training.linked_examples, training.examples - training.linked_examples));
  document.add("model", path, kInJson);
  document.add("classifier", training.model.classifier.name, kInJson);
  document.add("since", timed ? Value(result.since) : Value(), kInJson);
  document.add("vertices", result.counts.vertices, kInJson);
  document.add("earlier_links", result.counts.edges, kInJson);
  document.add("candidates", std::round(training.candidates), kInJson);
  document.add("new_links", training.new_links, kInJson);
  document.add("examples", training.examples, kInJson);
  document.add("linked_examples", training.linked_examples, kInJson);
}

void add_validation(Document& document, const learning::Validation& validation) {
  document.show(Section{"Cross-validation"});
  document.say(
      fmt::format("In five-fold cross-validation, over all those pairs, the AUC is {:.3f} and the balanced "
                  "accuracy {:.1f}%. "
                  "The links that the probabilities lead one to expect, beside the actual ones:",
                  validation.auc, 100 * validation.balanced_accuracy));
  document.add("auc", validation.auc, kInJson);
  document.add("balanced_accuracy", validation.balanced_accuracy, kInJson);
  ResultTable table{
      "calibration", {{"least_probability"}, {"pairs"}, {"expected_links"}, {"links"}}, kInText | kInJson};
  Chart chart{"Calibration",
              "The pairs in each decade of probability. Right probabilities lie on the diagonal.",
              {"mean probability", ChartAxis::Scale::log},
              {"share that link", ChartAxis::Scale::log},
              {{"", {}, ChartSeries::Mark::guide}, {"", {}, ChartSeries::Mark::line_and_dots}},
              Chart::Shape::square};
  for (const auto& [least, pairs, expected, linked] : validation.bands) {
    table.add_row({least, std::round(pairs), expected, std::round(linked)});
    if (linked == 0) continue;
    chart.series[0].points.push_back({expected / pairs, expected / pairs});
    chart.series[1].points.push_back({expected / pairs, linked / pairs});
  }
  document.add(std::move(table));
  document.show(std::move(chart));
}

void add_features(Document& document, const learning::Training& training) {
  const learning::Classifier& classifier = training.model.classifier;
  const bool linear = classifier.name == learning::kLogistic;
  ResultTable table{
      "features",
      {{"feature"}, {"auc_alone", "", kEverywhere, 3}, {"weight", "", linear ? kEverywhere : 0, 3}}};
  for (std::size_t feature = 0; feature < classifier.features.size(); ++feature) {
    table.add_row({classifier.features[feature], training.validation.feature_aucs[feature],
                   linear ? Value(classifier.logistic.weights[feature]) : Value()});
  }
  document.show(Section{"Features"});
  document.say(linear ? "The features. They overlap, so a weight's sign says little of its feature alone."
                      : "The features:");
  document.add(std::move(table));
  if (linear) document.add("intercept", classifier.logistic.intercept, kInJson);
}

}  // namespace

Document describe_learning(const LinkLearningResult& result, const std::string& path) {
  const learning::Training& training = result.training;
  Document document;
  document.show(Headline{fmt::format("A model of links with an AUC of {:.3f}", training.validation.auc)});
  add_examples(document, result, path);
  add_validation(document, training.validation);
  add_features(document, training);
  add_relations(document, result.relational);
  return document;
}

}  // namespace residua
