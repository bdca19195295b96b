#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "report/results/results.hpp"

namespace residua {

Command import_command() {
  Command command{"import", "Store a graph as HDF5, which loads fastest",
                  "residua import edges.csv -o graph.h5"};
  GraphFiles& files = add_graph_input(command.settings);
  add_time_settings(command.settings, files.read);
  const GraphOutput& output = add_graph_output(command.settings);
  command.run = [&files, &output](Job& job) {
    return Outcome{describe_graph(run_import(job, files, output))};
  };
  return command;
}

}  // namespace residua
