#include <fmt/format.h>

#include <algorithm>

#include "apps/frame/checkpoint_settings.hpp"
#include "apps/frame/generator_settings.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/node_method_settings.hpp"
#include "nodes/methods.hpp"
#include "report/results/node_study_results.hpp"
#include "study/ranges.hpp"

namespace residua {
namespace {

bool contains(const Words& words, const std::string& word) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

void add_labelled_graph(Settings& settings, NodeStudySettings& study) {
  settings
      .add("graph", study.files.paths,
           "Files or folders with a labelled graph; without any, Thanksgiving graphs are drawn")
      .shown_as("PATH")
      .argument()
      .needed = false;
  add_read_settings(settings, study.files.read);
  settings.add("labels", study.labels, "A table of vertices, with 1 for an anomaly and 0 for a normal one")
      .shown_as("FILE");
  settings.add("label", study.label, "The column of those labels; without --labels, one of the attributes")
      .shown_as("COLUMN");
  settings.add_choice(
      "part", study.part,
      {{"all", LabelPart::all}, {"validation", LabelPart::validation}, {"test", LabelPart::test}},
      "Judge on a fixed half of the labels: choose settings on one, and report the other");
  add_feature_settings(settings, study.scoring.features);
  settings.add_list("reduced", study.reduced, "Run every method on just these attributes too")
      .shown_as("COLUMN,...");
}

void add_generated_graphs(Settings& settings, NodeStudySettings& study) {
  const auto needs_no_graph = [&study] {
    if (!study.files.paths.empty()) throw InputError("describes drawn graphs; drop it or the graph");
  };
  settings.guard(needs_no_graph, [&] {
    settings.add("scale", study.generator.scale, "A drawn graph has 2^scale vertices");
    settings.add("degree", study.generator.degree, "Its mean degree");
    add_thanksgiving_settings(settings, study.generator);
    settings.add("separations", study.separations,
                 "The values of --separation to sweep, with the first detector; or none");
    settings.add("crossings", study.crossings,
                 "The values of --cross to sweep, with the first detector; or none");
  });
}

void add_methods(Settings& settings, std::string name, Words& chosen, const Words& names,
                 const std::string& help) {
  settings.add_list(std::move(name), chosen, fmt::format("{}: any of {}", help, fmt::join(names, ", ")))
      .then([&chosen] {
        for (const std::string& each : chosen) {
          if (std::count(chosen.begin(), chosen.end(), each) > 1)
            throw InputError("names " + each + " twice");
        }
      });
}

}  // namespace

Command study_nodes_command() {
  Command command{
      "study nodes", "Compare detectors of anomalous vertices, alone and after a graph network",
      "residua study nodes --scale 8 --detector ocsvm --seeds 2 --crossings none --report nodes.html"};
  Settings& settings = command.settings;
  auto& study = settings.make<NodeStudySettings>();
  add_labelled_graph(settings, study);
  add_generated_graphs(settings, study);
  add_methods(settings, "detector", study.detectors, nodes::detector_names(), "The detectors");
  add_methods(settings, "reproduce", study.reproducers, nodes::reproducer_names(), "What to run before each");
  settings.add("seeds", study.seeds, "Run each method with so many seeds, from --seed up");
  add_node_method_settings(settings, study.scoring.method, [&study](const std::string& method) {
    return contains(study.detectors, method) || contains(study.reproducers, method);
  });
  settings.limit(ranges_of(study));
  add_checkpoint_settings(command);
  command.run = [&study](Job& job) { return Outcome{describe_node_study(run_node_study(job, study))}; };
  return command;
}

}  // namespace residua
