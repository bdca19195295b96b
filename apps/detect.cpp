#include "apps/frame/checkpoint_settings.hpp"
#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/model_settings.hpp"
#include "apps/frame/partition_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "pipeline/ranges.hpp"
#include "pipeline/sizing/memory_guard.hpp"
#include "report/results/results.hpp"
#include "report/results/time_results.hpp"

namespace residua {

Command detect_command() {
  Command command{"detect", "Rank the vertex sets that hold more edges than their degrees explain",
                  "residua detect edges.csv --top 25"};
  Settings& settings = command.settings;
  GraphFiles& files = add_graph_input(settings);
  auto& detect = settings.make<DetectSettings>();
  DetectOptions& search = detect.search;
  auto& top = settings.make<std::optional<std::size_t>>();
  settings
      .add("top", top, "The most sets to report; 0 for all. Without it, text shows 10 and other formats all")
      .then([&detect, &top] { detect.exported_sets = top.value_or(0); });
  settings.add("level", search.level, "A set is significant when its p-value is at most this");
  settings.add("max-size", search.max_size, "The most members that a set may have");
  settings.add("k", search.eigenvectors, "How many eigenvectors seed the search; 0 chooses");
  settings.add("tol", search.tolerance, "Their relative residual; 0 chooses");
  settings
      .add("exclude", detect.exclude,
           "Known groups, one a line or as detect's CSV; edges inside one are no evidence")
      .shown_as("FILE");
  settings.add("export-rows", detect.export_rows, "Write the input rows behind the sets here, as CSV")
      .written();
  settings.add("export-graphml", detect.export_graphml, "Write the sets and their edges here, as GraphML")
      .written();
  add_model_settings(settings, detect.model);
  add_statistic_settings(settings, detect.statistic);
  const TimeSettings& time = add_step_settings(settings, files.read, true);
  settings.limit(ranges_of(detect));
  command.run = [&files, &detect, &top, &time](Job& job) {
    expect_workload(job, detect);
    InputRows rows = load_rows(job, files);
    if (files.read.time.empty())
      return Outcome{describe_detection(run_detect(job, std::move(rows), detect), top)};
    return Outcome{describe_detection(run_detect_in_time(job, std::move(rows), detect, time), top)};
  };
  add_partition_settings(command);
  add_checkpoint_settings(command);
  return command;
}

}  // namespace residua
