#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "pipeline/ranges.hpp"
#include "report/results/noise_results.hpp"

namespace residua {

Command fuse_command() {
  Command command{"fuse", "Combine several observations of one graph into a weighted graph",
                  "residua fuse first.csv second.csv -o fused.h5"};
  Settings& settings = command.settings;
  auto& files = settings.make<GraphFiles>();
  settings.add("graph", files.paths, "A file or a folder for each observation").shown_as("PATH").argument();
  add_read_settings(settings, files.read);
  auto& options = settings.make<FusionOptions>();
  settings.add_choice("method", options.method, fusion_choices(),
                      "A weighted sum, or the posterior probability of each pair");
  const auto for_sum = [&options] {
    if (options.method != FusionMethod::sum) throw InputError("needs --method sum");
  };
  const auto for_bayes = [&options] {
    if (options.method != FusionMethod::bayes) throw InputError("needs --method bayes");
  };
  settings.add("shares", options.shares, "sum: how much each observation counts; by default all alike")
      .afterwards = for_sum;
  auto& mechanisms = settings.make<Words>();
  settings
      .add_list("mechanism", mechanisms,
                "bayes: how each observation went wrong, as corrupt names it, or unknown, the default")
      .shown_as("NAME,...")
      .afterwards = for_bayes;
  settings.add("error", options.errors, "bayes: the edge error of each; by default, how far they disagree")
      .afterwards = for_bayes;
  settings
      .add("least-probability", options.least_probability, "bayes: leave out pairs less probable than this")
      .afterwards = for_bayes;
  settings.add("keep-confused", options.keep_confused,
               "Keep both edges where the observations take one vertex for another; detect may report those");
  const SnapshotSettings& snapshots = add_snapshot_settings(settings, files.read);
  const GraphOutput& output = add_graph_output(settings);
  settings.limit(ranges_of(options));
  command.run = [&files, &options, &mechanisms, &output, &snapshots](Job& job) {
    for (const std::string& name : mechanisms)
      options.mechanisms.push_back(name == "unknown" ? std::nullopt : std::optional(mechanism_named(name)));
    return Outcome{describe_fusion(run_fuse(job, files, options, output, snapshots))};
  };
  return command;
}

}  // namespace residua
