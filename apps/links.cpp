#include <fmt/format.h>

#include <algorithm>

#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/link_settings.hpp"
#include "links/methods.hpp"
#include "pipeline/ranges.hpp"
#include "report/results/link_results.hpp"

namespace residua {
namespace {

/// Each needs the neighbourhoods of its ends on one rank, and perhaps a search of the graph.
constexpr std::size_t kMostExplained = 256;

}  // namespace

Command links_score_command() {
  Command command{"links score", "Score pairs of vertices by how likely a link between them is",
                  "residua links score edges.csv --pairs pairs.csv --method adamic-adar"};
  Settings& settings = command.settings;
  const LinkInput& input = add_link_input(settings);
  auto& score = settings.make<LinkScoreSettings>();
  score.scores.method = links::kDefaultLinkMethod;
  settings.add("pairs", score.pairs, "A table of pairs. Without one, the graph's own links are scored")
      .shown_as("FILE");
  add_method_setting(settings, score.scores, "The score");
  settings.add("leave-out", score.leave_out, "Score a pair that is a link on the graph without that link");
  add_sides_setting(settings, score.scores.sides);
  add_period_settings(settings, input.files->read, score.periods);
  add_settings_of_method(settings, score.scores);
  add_learned_setting(settings, score.learned);
  add_activity_setting(settings, score.learned);
  command.run = [&input, &score](Job& job) {
    return Outcome{describe_link_scores(job.comm, run_link_scores(job, input.load(job), score))};
  };
  return command;
}

Command links_anomalous_command() {
  Command command{"links anomalous", "Rank the links that exist, least likely first",
                  "residua links anomalous edges.csv --time year --since 2022 --explain"};
  Settings& settings = command.settings;
  const LinkInput& input = add_link_input(settings);
  auto& anomalous = settings.make<AnomalySettings>();
  auto& top = settings.make<std::optional<std::size_t>>();
  auto& explain = settings.make<bool>();
  auto& apart = settings.make<bool>();
  anomalous.scores.method = links::kDefaultLinkMethod;
  settings.add("top", top, "The most to report; 0 for all. Without it, text shows 20 and other formats all");
  add_method_setting(settings, anomalous.scores, "The score");
  add_since_setting(
      settings, anomalous.periods,
      "Rank the links from this time on, by the graph before it. Without it, each link is left out in turn");
  settings.add("repeats", anomalous.repeats, "With --since, also rank the links that repeat an earlier one");
  settings.add("connected", anomalous.connected, "Leave out the links whose ends the method finds unrelated");
  settings.add("apart", apart, "Make CSV list the links to brand-new vertices, in place of the ranking");
  settings
      .add("group", anomalous.group,
           "Rank the papers or events in this column by the mean score of their links")
      .shown_as("COLUMN");
  settings.add("explain", explain, "Show the paths that connect the first --top links, 256 at most");
  settings.add("paths", anomalous.paths, "The most paths to show for one link");
  add_period_settings(settings, input.files->read, anomalous.periods);
  add_settings_of_method(settings, anomalous.scores);
  add_learned_setting(settings, anomalous.learned);
  settings.limit(ranges_of(anomalous));
  command.run = [&input, &anomalous, &top, &explain, &apart](Job& job) {
    if (explain)
      anomalous.explained =
          top == 0 ? kMostExplained : std::min(top.value_or(kAnomaliesInText), kMostExplained);
    return Outcome{
        describe_anomalies(job.comm, run_anomalous_links(job, input.load(job), anomalous), top, apart)};
  };
  return command;
}

Command links_predict_command() {
  Command command{"links predict", "List the likeliest links that do not exist yet",
                  "residua links predict edges.csv --top 100"};
  Settings& settings = command.settings;
  const LinkInput& input = add_link_input(settings);
  auto& predict = settings.make<PredictSettings>();
  settings.add("top", predict.top, "How many to list; 0 for all that the method relates");
  add_method_setting(
      settings, predict.scores,
      "The score. Without it, resource-allocation, or local-walk between the sides of a bipartite graph");
  settings.add("per-vertex", predict.per_vertex, "List the top of each vertex");
  settings.add("vertex", predict.vertices, "List the top of this vertex; repeat it for more")
      .shown_as("NAME");
  add_sides_setting(settings, predict.scores.sides);
  add_period_settings(settings, input.files->read, predict.periods);
  add_settings_of_method(settings, predict.scores);
  add_learned_setting(settings, predict.learned);
  add_activity_setting(settings, predict.learned);
  command.run = [&input, &predict](Job& job) {
    return Outcome{describe_predictions(job.comm, run_link_prediction(job, input.load(job), predict))};
  };
  return command;
}

Command links_complete_command() {
  Command command{"links complete", "Find the member that a group lacks",
                  "residua links complete edges.csv --group paper --member Alice --member Bob"};
  Settings& settings = command.settings;
  GraphFiles& files = add_graph_input(settings);
  auto& complete = settings.make<CompletionSettings>();
  settings.add("member", complete.members, "A known member of the group; repeat it for more")
      .shown_as("NAME");
  settings.add("groups", complete.groups_file, "Groups to complete, one a line").shown_as("FILE");
  settings.add_choice(
      "method", complete.method,
      {{"co-occurrence", links::Completion::co_occurrence}, {"popularity", links::Completion::popularity}},
      "Count a candidate's groups with each known member, or all its groups");
  settings.add("top", complete.top, "How many candidates to list for a group; 0 for all");
  settings
      .add("group", complete.group,
           "The column of earlier groups. Without one, they are the sources under --bipartite, or else the "
           "rows")
      .shown_as("COLUMN");
  add_since_setting(settings, complete.periods,
                    "Learn from the groups before this time, and test on the rest");
  add_until_setting(settings, complete.periods);
  add_time_settings(settings, files.read);
  command.run = [&files, &complete](Job& job) {
    return Outcome{describe_completion(job.comm, run_link_completion(job, load_rows(job, files), complete))};
  };
  return command;
}

}  // namespace residua
