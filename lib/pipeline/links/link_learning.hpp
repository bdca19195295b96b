#pragma once

#include <string>
#include <vector>

#include "pipeline/links/link_relations.hpp"

namespace residua {

struct LinkLearningSettings {
  PeriodSettings periods;  ///< The links from `since` on are learned, from the graph before.
  /// Without `since`, the share that is: the latest rows, or where there are no times random links.
  double holdout = 0.25;
  std::string classifier{learning::kLogistic};
  std::uint64_t examples = learning::TrainingOptions().examples;
  std::vector<std::string> covariates;  ///< The attributes to read: all if empty, and none for "none".
  RelationalSettings relational;
};

/// The same on every rank.
struct LinkLearningResult {
  learning::Training training;  ///< `save_link_model` stores its model.
  std::string since;            ///< Empty if links were held out at random.
  GraphCounts counts;           ///< Of the earlier graph.
  RelationalResult relational;
};

/// Takes the edges out of `rows`, which keeps its names and attributes.
LinkLearningResult learn_links(Job& job, InputRows& rows, const LinkLearningSettings& settings = {});

/// The job of `links learn`, which saves the model to `path`.
LinkLearningResult run_link_learning(Job& job, InputRows rows, const LinkLearningSettings& settings,
                                     const std::string& path);

}  // namespace residua
