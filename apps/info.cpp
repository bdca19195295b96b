#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "report/results/results.hpp"

namespace residua {

Command info_command() {
  Command command{"info", "Count a graph's vertices, edges and snapshots", "residua info edges.csv"};
  GraphFiles& files = add_graph_input(command.settings);
  const SnapshotSettings& snapshots = add_snapshot_settings(command.settings, files.read);
  command.run = [&files, &snapshots](Job& job) {
    return Outcome{describe_graph(run_info(job, files, snapshots))};
  };
  return command;
}

}  // namespace residua
