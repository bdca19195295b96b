#include "apps/frame/command.hpp"
#include "apps/frame/generator_settings.hpp"
#include "apps/frame/graph_settings.hpp"
#include "report/results/results.hpp"

namespace residua {

Command generate_command() {
  Command command{"generate", "Write a random graph, with dense sets planted in it if asked",
                  "residua generate rmat --scale 16 --degree 10 --plant 12:0.85 -o graph.h5"};
  Settings& settings = command.settings;
  auto& options = settings.make<GeneratorOptions>();
  add_family_setting(settings, options).argument();
  add_generator_settings(settings, options);
  add_thanksgiving_settings(settings, options);
  add_kind_settings(settings, options.kind);
  const GraphOutput& output = add_graph_output(settings);
  auto& tables = settings.make<TableOutputs>();
  settings.add("write-attributes", tables.attributes, "sbm, thanksgiving: also write the attributes as CSV")
      .shown_as("FILE")
      .written();
  settings.add("write-labels", tables.labels, "thanksgiving: write which vertices were swapped as CSV")
      .shown_as("FILE")
      .written();
  command.run = [&options, &output, &tables](Job& job) {
    return Outcome{describe_generated(run_generate(job, options, output, tables))};
  };
  return command;
}

}  // namespace residua
