#include "pipeline/links/link_learning.hpp"

#include "core/merging.hpp"
#include "pipeline/links/link_model_file.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

std::vector<learning::AttributeInput> attribute_inputs(const VertexAttributes& attributes,
                                                       const std::vector<std::string>& covariates) {
  std::vector<std::size_t> columns;
  if (covariates == std::vector<std::string>{"none"}) return {};
  for (const std::string& name : covariates) columns.push_back(attributes.find_column(name));
  for (std::size_t column = 0; covariates.empty() && column < attributes.columns.size(); ++column)
    columns.push_back(column);
  sort_distinct(columns);
  std::vector<learning::AttributeInput> inputs;
  for (const std::size_t column : columns)
    inputs.push_back({attributes.columns[column].name, attributes.columns[column].numeric});
  return inputs;
}

}  // namespace

LinkLearningResult learn_links(Job& job, InputRows& rows, const LinkLearningSettings& settings) {
  require_ranges(ranges_of(settings));
  learning::TrainingOptions options;
  options.classifier = settings.classifier;
  options.examples = settings.examples;
  options.attributes = attribute_inputs(rows.data.attributes, settings.covariates);
  options.seed = job.seed;
  options.progress = job.progress;

  const bool timed = rows.data.edges.timed;
  Periods periods = read_periods(job.comm, rows, settings.periods);
  EdgeList later = job.timed("prepare", [&] {
    return hold_out_rows(job.comm, rows, periods, settings.holdout,
                         RandomKey(job.seed, "links to learn from"));
  });
  const double latest = timed ? time_range(job.comm, later).latest : 0;
  const LinkGraphs graphs =
      take_link_graphs(job, rows, std::move(later), settings.periods.snapshots, {timed});

  LinkLearningResult result;
  result.since = timed ? rows.data.time_format.spell(*periods.since) : "";
  result.counts = graphs.earlier.network->graph().counts;
  result.training =
      train_with_relations(job, rows, graphs, periods.since, options, settings.relational, result.relational);
  result.training.model.latest_time = latest;
  return result;
}

LinkLearningResult run_link_learning(Job& job, InputRows rows, const LinkLearningSettings& settings,
                                     const std::string& path) {
  LinkLearningResult result = learn_links(job, rows, settings);
  job.timed("write", [&] { save_link_model(job.comm, result.training.model, path); });
  return result;
}

}  // namespace residua
