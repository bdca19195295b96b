#include "pipeline/nodes.hpp"

#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/node_method_settings.hpp"
#include "nodes/methods.hpp"
#include "pipeline/detect.hpp"
#include "pipeline/ranges.hpp"
#include "pipeline/sizing/memory_guard.hpp"
#include "report/results/node_results.hpp"

namespace residua {

Command nodes_command() {
  Command command{"nodes", "Rank the vertices whose attributes or edges do not belong",
                  "residua nodes edges.csv --top 25"};
  Settings& settings = command.settings;
  GraphFiles& files = add_graph_input(settings);
  auto& chosen = settings.make<NodeSettings>();
  auto& top = settings.make<std::optional<std::size_t>>();
  settings.add("top", top,
               "The most vertices to report; 0 for all. Without it, text shows 20 and other formats all");
  settings.add("level", chosen.level, "A vertex is flagged when its p-value is at most this");
  add_feature_settings(settings, chosen.features);
  settings.add("exclude", chosen.exclude, "Known groups, as for detect; belonging to one is no anomaly")
      .shown_as("FILE");
  settings.add_name("detector", chosen.method.detector, nodes::detector_names(),
                    "How vertices are scored. Only the default needs no attributes, and says why");
  settings.add_name(
      "reproduce", chosen.method.reproduce, nodes::reproducer_names(),
      "A graph network that first predicts each attribute from the rest, for the detector to use");
  add_node_method_settings(settings, chosen.method, [&chosen](const std::string& method) {
    return method == chosen.method.detector || method == chosen.method.reproduce;
  });
  settings.limit(ranges_of(chosen));
  command.run = [&files, &chosen, &top](Job& job) {
    // The default detector needs at least the memory of the search that it runs.
    if (nodes::find_detector(chosen.method.detector) == nullptr) expect_workload(job, DetectSettings());
    return Outcome{describe_nodes(job.comm, run_nodes(job, load_rows(job, files), chosen), top)};
  };
  return command;
}

}  // namespace residua
