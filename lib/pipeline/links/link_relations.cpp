#include "pipeline/links/link_relations.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "learning/search/join_features.hpp"

namespace residua {
namespace {

using learning::Activity;
using learning::Database;
using learning::JoinFeatures;
using learning::JoinModel;
using learning::LearnedScorer;

constexpr const char* kJoinsPart = "joins";
constexpr const char* kMarkovPart = "markov";

/// Collective.
std::shared_ptr<Database> load_database(Job& job, const InputRows& rows, const links::SharedNetwork& network,
                                        const JoinModel& joins, const std::vector<std::string>& paths,
                                        double end) {
  const std::vector<learning::TableSchema> schemas(joins.schema.tables.begin() + 1,
                                                   joins.schema.tables.end());
  std::vector<std::string> names;
  for (const learning::TableSchema& schema : schemas) names.push_back(schema.name);
  require_input(paths.size() == schemas.size(),
                fmt::format("the model joins side tables; give --table for each of {}, in that order, to "
                            "links score, predict or anomalous. study links cannot read them",
                            fmt::join(names, ", ")));
  return std::make_shared<Database>(network, load_side_tables(job, rows, *network, paths, schemas, end));
}

}  // namespace

learning::Training train_with_relations(Job& job, const InputRows& rows, const LinkGraphs& graphs,
                                        std::optional<double> since, learning::TrainingOptions options,
                                        const RelationalSettings& settings, RelationalResult& result) {
  const links::SharedNetwork& earlier = graphs.earlier.network;
  const VertexAttributes& attributes = rows.data.attributes;
  if (settings.markov) require_markov(*earlier, attributes, *settings.markov);
  if (settings.markov && !settings.markov->labels.empty()) {
    // Through the flat model, the labels would give away those that are hidden.
    const std::string& labels = attributes.columns[attributes.find_column(settings.markov->labels)].name;
    std::vector<learning::AttributeInput>& inputs = options.attributes;
    inputs.erase(
        std::remove_if(inputs.begin(), inputs.end(), [&](const auto& each) { return each.name == labels; }),
        inputs.end());
  }
  std::shared_ptr<Database> database;
  if (!settings.tables.paths.empty()) {
    database = std::make_shared<Database>(
        earlier, load_side_tables(job, rows, *earlier, settings.tables, since.value_or(links::kInfinity)));
    options.extend = [&](learning::Examples& examples, learning::ModelParts& parts) {
      result.search =
          search_joins(*database, *graphs.later, examples, {settings.join_depth, job.seed, job.progress});
      const JoinModel& joins = result.search->model;
      JoinFeatures(database, joins).add_columns(examples.table, links::OwnLink::left_out);
      if (!joins.features.empty()) parts[kJoinsPart] = joins.to_part();
    };
  }
  return job.timed("solve", [&] {
    learning::Training training = train_link_model(graphs.earlier, *graphs.later, attributes, options);
    if (!settings.markov) return training;
    LearnedScorer flat(training.model, graphs.earlier, attributes, Activity::assumed, job.progress);
    if (database) flat.add_source(std::make_unique<JoinFeatures>(database, result.search->model));
    result.markov = learn_markov(flat, *graphs.later, since.has_value(), attributes, *settings.markov,
                                 job.seed, job.progress);
    training.model.parts[kMarkovPart] = result.markov->model.to_part();
    std::vector<VertexId> guessed;
    for (const auto& guess : result.markov->guesses) guessed.push_back(guess.vertex);
    result.guessed = rows.data.names.spell(job.comm, guessed);
    return training;
  });
}

std::unique_ptr<LearnedScorer> scorer_with_relations(Job& job, const InputRows& rows,
                                                     const links::Evidence& evidence,
                                                     const learning::LinkModel& model, Activity activity,
                                                     const std::vector<std::string>& tables, double end) {
  JoinModel joins;
  std::shared_ptr<Database> database;
  if (const auto part = model.parts.find(kJoinsPart); part != model.parts.end()) {
    joins = agree(job.comm, [&] { return JoinModel::from_part(part->second); });
    database = load_database(job, rows, evidence.network, joins, tables, end);
  } else if (!tables.empty()) {
    job.progress.note("the model has no joins, so the tables are not read");
  }
  const auto flat_scorer = [&](Activity assumption) {
    auto scorer =
        std::make_unique<LearnedScorer>(model, evidence, rows.data.attributes, assumption, job.progress);
    if (database) scorer->add_source(std::make_unique<JoinFeatures>(database, joins));
    return scorer;
  };
  std::unique_ptr<LearnedScorer> scorer = flat_scorer(activity);
  if (const auto part = model.parts.find(kMarkovPart); part != model.parts.end()) {
    const auto read = [&] { return learning::MarkovModel::from_part(part->second); };
    scorer->add_source(markov_stage(flat_scorer(Activity::assumed), rows.data.attributes,
                                    agree(job.comm, read), job.progress));
  }
  return scorer;
}

}  // namespace residua
