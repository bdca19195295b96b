#include "report/results/relational_results.hpp"

#include <fmt/core.h>

#include "report/exhibits.hpp"

namespace residua {
namespace {

void add_search(Document& document, const learning::SearchResult& search) {
  const learning::JoinModel& model = search.model;
  document.show(Section{"Joins"});
  const std::string work =
      fmt::format("The search tried {} features of joins on {} examples", search.tried, search.examples);
  document.say(model.features.empty()
                   ? work + ", and none improves the BIC."
                   : fmt::format("{}, and chose {}. The BIC falls from {:.0f} to {:.0f}, and would rise by "
                                 "the gain without each:",
                                 work, model.features.size(), search.bic_before, search.bic_after));
  document.add("joins_tried", search.tried, kInJson);
  document.add("bic_before", search.bic_before, kInJson);
  document.add("bic_after", search.bic_after, kInJson);
  ResultTable table{"joins",
                    {{"gain", "", kEverywhere, 3}, {"weight", "", kEverywhere, 3}, {"feature"}},
                    model.features.empty() ? kInJson : kInText | kInJson};
  for (std::size_t feature = 0; feature < model.features.size(); ++feature)
    table.add_row(
        {search.gains[feature], search.weights[feature], model.schema.in_words(model.features[feature])});
  document.add(std::move(table));
  std::vector<std::string> echoes;
  for (const learning::Chain& echo : model.echoes) {
    echoes.push_back(model.schema.in_words(
        {{echo, false, learning::Join::Ending::at_target}, learning::Aggregate::exists}));
    document.say(
        fmt::format("One join only echoes the links: {}. The rows that it finds for a pair are hidden from "
                    "that pair's features.",
                    echoes.back()));
  }
  document.add("echoes", echoes, kInJson);
}

void add_markov(Document& document, const learning::MarkovTraining& markov,
                const std::vector<std::string>& guessed) {
  document.show(Section{"Markov network"});
  document.say(fmt::format(
      "The Markov network has {} candidate links in {} cliques. On those that it learned from, the "
      "mean log-loss falls from {:.4f} under the flat model to {:.4f}. Its weights:",
      markov.candidates, markov.cliques, markov.flat_loss, markov.loss));
  document.add("markov",
               Record{{"candidates", markov.candidates},
                      {"cliques", markov.cliques},
                      {"flat_log_loss", markov.flat_loss},
                      {"log_loss", markov.loss}},
               kInJson);
  ResultTable weights{"markov_weights", {{"weight", "", kEverywhere, 3}, {"feature"}}, kInText | kInJson};
  for (std::size_t feature = 0; feature < markov.features.size(); ++feature)
    weights.add_row({markov.model.weights[feature], markov.features[feature]});
  document.add(std::move(weights));
  if (markov.model.labels.empty()) return;
  document.say(fmt::format(
      "It gets {:.1f}% of the labels that were hidden from it right. --format json lists its guesses "
      "for the {} vertices without one.",
      100 * markov.label_accuracy, guessed.size()));
  document.add("label_accuracy", markov.label_accuracy, kInJson);
  ResultTable labels{"labels", {{"vertex"}, {"label"}, {"probability"}}, kInJson};
  for (std::size_t guess = 0; guess < guessed.size(); ++guess)
    labels.add_row({guessed[guess], markov.model.labels[markov.guesses[guess].label],
                    markov.guesses[guess].probability});
  document.add(std::move(labels));
}

}  // namespace

void add_relations(Document& document, const RelationalResult& result) {
  if (result.search) add_search(document, *result.search);
  if (result.markov) add_markov(document, *result.markov, result.guessed);
}

}  // namespace residua
