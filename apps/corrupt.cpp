#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "pipeline/ranges.hpp"
#include "report/results/noise_results.hpp"

namespace residua {

Command corrupt_command() {
  Command command{"corrupt", "Write a noisy observation of a graph, with a given share of its edges wrong",
                  "residua corrupt edges.csv --mechanism snowball --error 0.2 -o seen.h5"};
  Settings& settings = command.settings;
  GraphFiles& files = add_graph_input(settings);
  auto& options = settings.make<CorruptionOptions>();
  std::vector<std::pair<std::string, Mechanism>> choices;
  for (const std::string& name : mechanism_names()) choices.emplace_back(name, mechanism_named(name));
  settings.add_choice("mechanism", options.mechanism, choices, "How the observation goes wrong");
  settings.add("error", options.error, "Missing and spurious edges together, as a share of the true edges");
  const auto for_snowball = [&options] {
    if (options.mechanism != Mechanism::snowball) throw InputError("needs --mechanism snowball");
  };
  settings
      .add("seeds", options.seeds,
           "snowball: the vertices to start from; 0 takes 100, or as many as reach enough of the graph")
      .afterwards = for_snowball;
  settings
      .add("induced", options.induced, "snowball: see all edges among the vertices reached, followed or not")
      .afterwards = for_snowball;
  const SnapshotSettings& snapshots = add_snapshot_settings(settings, files.read);
  const GraphOutput& output = add_graph_output(settings);
  settings.limit(ranges_of(options));
  command.run = [&files, &options, &output, &snapshots](Job& job) {
    return Outcome{describe_corruption(run_corrupt(job, files, options, output, snapshots))};
  };
  return command;
}

}  // namespace residua
