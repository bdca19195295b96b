#include "apps/frame/command.hpp"
#include "apps/link_settings.hpp"
#include "apps/relational_settings.hpp"
#include "pipeline/ranges.hpp"
#include "report/results/learning_results.hpp"

namespace residua {

Command links_learn_command() {
  Command command{"links learn", "Learn a model of which pairs link, for the --learned of other commands",
                  "residua links learn edges.csv -o links.model"};
  Settings& settings = command.settings;
  const LinkInput& input = add_link_input(settings);
  auto& learn = settings.make<LinkLearningSettings>();
  auto& path = settings.make<std::string>();
  settings.add("output", path, "Where to write the model")
      .short_flag('o')
      .written()
      .shown_as("MODEL-FILE")
      .required();
  add_since_setting(settings, learn.periods, "Learn the links from this time on, from the graph before it");
  add_learning_settings(settings, learn);
  add_join_settings(settings, learn.relational);
  add_markov_settings(settings, learn.relational);
  add_period_settings(settings, input.files->read, learn.periods);
  settings.limit(ranges_of(learn));
  command.run = [&input, &learn, &path](Job& job) {
    return Outcome{describe_learning(run_link_learning(job, input.load(job), learn, path), path)};
  };
  return command;
}

}  // namespace residua
