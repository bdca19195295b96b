#include "apps/frame/command.hpp"
#include "apps/link_settings.hpp"
#include "report/results/link_study_results.hpp"
#include "study/ranges.hpp"

namespace residua {

Command study_links_command() {
  Command command{"study links", "Compare link scores on the later part of a graph",
                  "residua study links edges.csv --time year --since 2022 --report links.html"};
  Settings& settings = command.settings;
  const LinkInput& input = add_link_input(settings);
  auto& study = settings.make<LinkStudySettings>();
  auto& methods = settings.make<Words>();
  settings
      .add_list("method", methods,
                "The methods, each with any settings of its own, as in jaccard,katz:beta=0.05,learned. "
                "Without it, the quick ones")
      .afterwards = [&study, &methods] {
    for (const std::string& text : methods) study.predictors.push_back(parse_predictor(text, study.common));
  };
  settings.add("learned", study.learned, "Also judge this model from links learn; repeat it for more")
      .shown_as("FILE");
  add_since_setting(settings, study.periods, "Predict the links from this time on, by the graph before it");
  settings.add("holdout", study.holdout,
               "Without --since, the share to predict: the latest rows, or without --time random links");
  settings.add("core", study.core, "Judge only vertices with this many neighbours in each period");
  settings.add("max-pairs", study.most_pairs, "If those make more pairs, sample this many");
  add_period_settings(settings, input.files->read, study.periods);
  add_score_settings(settings, study.common);
  settings.limit(ranges_of(study));
  command.run = [&input, &study](Job& job) {
    return Outcome{describe_link_study(run_link_study(job, input.load(job), study))};
  };
  return command;
}

}  // namespace residua
