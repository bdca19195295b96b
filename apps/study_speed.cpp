#include <fmt/format.h>

#include <algorithm>

#include "apps/frame/graph_settings.hpp"
#include "apps/frame/partition_settings.hpp"
#include "report/results/speed_results.hpp"
#include "study/ranges.hpp"

namespace residua {
namespace {

template <class T>
void add_choices(Settings& settings, std::string name, std::vector<T>& variable,
                 const std::vector<std::pair<std::string, T>>& choices, const std::string& help) {
  Words names;
  Words initial;
  for (const auto& [spelling, value] : choices) {
    names.push_back(spelling);
    if (std::count(variable.begin(), variable.end(), value) > 0) initial.push_back(spelling);
  }
  const auto store = [&variable, choices, names](const Setting& self) {
    variable.clear();
    for (const std::string& word : self.items()) {
      const auto index =
          static_cast<std::size_t>(std::find(names.begin(), names.end(), word) - names.begin());
      if (index == names.size())
        throw InputError(fmt::format("\"{}\" is not one of {}", word, fmt::join(names, ", ")));
      variable.push_back(choices[index].second);
    }
  };
  settings.add_custom(std::move(name), "NAME,...", initial,
                      fmt::format("{}: any of {}", help, fmt::join(names, ", ")), store,
                      Setting::Arity::many);
}

void add_study_graph(Settings& settings, StudyGraph& graph) {
  settings
      .add("graph", graph.files.paths,
           "Files or folders that hold one graph; without any, an R-MAT graph is drawn")
      .shown_as("PATH")
      .argument()
      .needed = false;
  add_read_settings(settings, graph.files.read);
  settings.add("scale", graph.generator.scale, "The R-MAT graph has 2^scale vertices");
  settings.add("degree", graph.generator.degree, "Its mean degree");
}

void add_machine_settings(Settings& settings, MachineSettings& machine) {
  settings.group("Modelled times", [&] {
    settings.add("latency", machine.latency_seconds,
                 "Seconds for a message; 0 measures it across nodes, or assumes 2e-6 on one");
    settings.add("bandwidth", machine.bytes_per_second,
                 "Bytes a rank sends per second; 0 measures it across nodes, or assumes 1e9 on one");
    settings.add_choice<std::size_t>("width", machine.width,
                                     {{"1", 1}, {"2", 2}, {"4", 4}, {"8", 8}, {"16", 16}},
                                     "Vectors in each panel that is timed or modelled");
  });
}

}  // namespace

Command study_amortization_command() {
  Command command{"study amortization", "Find after how many products a partition has paid for itself",
                  "residua study amortization edges.csv --parts 64,1024 -o amortization.csv"};
  Settings& settings = command.settings;
  auto& study = settings.make<AmortizationSettings>();
  add_study_graph(settings, study.graph);
  add_choices(settings, "methods", study.methods, method_choices(), "What to set against random in 2d");
  add_choices(settings, "layouts", study.layouts, layout_choices(), "The layouts to try");
  settings.add("parts", study.parts, "Part counts to model, beside the rank count that is measured; or none");
  settings.add("repeats", study.repeats, "Samples of each product's time");
  settings.add("partition-repeats", study.partition_repeats, "Samples of each measured partition's time");
  settings.add("fractions", study.fractions,
               "Shares of its edges at which the growing graph is partitioned; or none");
  settings.add_choice("growth-method", study.growth_method, method_choices(),
                      "The method for the growing graph");
  add_machine_settings(settings, study.machine);
  settings.limit(ranges_of(study));
  command.run = [&study](Job& job) { return Outcome{describe_amortization(run_amortization(job, study))}; };
  return command;
}

Command study_scaling_command() {
  Command command{"study scaling", "Time the eigensolver on several rank counts, for strong and weak scaling",
                  "residua study scaling --scale 20 -o scaling.json"};
  Settings& settings = command.settings;
  auto& study = settings.make<ScalingSettings>();
  add_study_graph(settings, study.graph);
  add_choices(settings, "kinds", study.kinds, {{"strong", ScalingKind::strong}, {"weak", ScalingKind::weak}},
              "Weak scaling draws R-MAT graphs, of --scale on one rank");
  settings.add("ranks", study.ranks,
               "Rank counts to run; by default the powers of two up to the job's, and that");
  settings.add_choice("method", study.method, method_choices(), "The partition");
  settings.add_choice("layout", study.layout, layout_choices(), "The layout");
  settings.add("k", study.eigenpairs, "How many eigenpairs");
  settings.add("repeats", study.repeats, "Timed runs on each rank count, after one to warm up");
  settings.add("parts", study.parts, "Part counts for which to model the product");
  settings
      .add("gather", study.gather,
           "Put earlier results of this command together, in place of new runs; may be repeated")
      .shown_as("FILE");
  add_machine_settings(settings, study.machine);
  settings.limit(ranges_of(study));
  command.run = [&study](Job& job) { return Outcome{describe_scaling(run_scaling(job, study))}; };
  return command;
}

}  // namespace residua
