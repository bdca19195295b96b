#pragma once

#include <optional>

#include "learning/markov/model.hpp"
#include "learning/search/search.hpp"
#include "learning/training.hpp"
#include "pipeline/links/link_input.hpp"
#include "pipeline/links/side_tables.hpp"

namespace residua {

// The relational stages of a learned model: joins of side tables, and a Markov network.

struct RelationalSettings {
  SideTableFiles tables;  ///< Without paths, no joins are searched.
  std::size_t join_depth = learning::SearchOptions().depth;
  std::optional<learning::MarkovOptions> markov;
};

/// The same on every rank.
struct RelationalResult {
  std::optional<learning::SearchResult> search;
  std::optional<learning::MarkovTraining> markov;
  std::vector<std::string> guessed;  ///< The vertices of the network's guesses.
};

/// Collective. `learning::train_link_model` with those stages, on the graphs before and from `since`.
learning::Training train_with_relations(Job& job, const InputRows& rows, const LinkGraphs& graphs,
                                        std::optional<double> since, learning::TrainingOptions options,
                                        const RelationalSettings& settings, RelationalResult& result);

/// Collective. A scorer with whichever of those stages the model has. It refers to the model and the rows.
/// `tables` take the places of those that it learned from, with their rows before `end`.
std::unique_ptr<learning::LearnedScorer> scorer_with_relations(
    Job& job, const InputRows& rows, const links::Evidence& evidence, const learning::LinkModel& model,
    learning::Activity activity, const std::vector<std::string>& tables, double end);

}  // namespace residua
