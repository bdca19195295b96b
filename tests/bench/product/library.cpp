// Usage: bench_library COMMAND METHOD SCALE DEGREE VERTEX
// Does one case of cases.py through the installed interface, in the folder of its inputs, and prints the
// seconds. Where a job takes rows, they are loaded before the clock starts.
#include <mpi.h>

#include <algorithm>
#include <iostream>
#include <map>
#include <residua/residua.hpp>

namespace residua {
namespace {

struct Case {
  Job& job;
  std::string method;
  unsigned scale;
  double degree;
  std::string vertex;
  Stopwatch watch = {};

  [[nodiscard]] bool is_among(const std::vector<std::string>& names) const {
    return std::find(names.begin(), names.end(), method) != names.end();
  }

  InputRows rows(const std::string& path = "graph.h5") {
    GraphFiles files{{path}};
    if (method == "weighted") files.read.weight = "weight";
    if (is_among({"time", "recency"})) files.read.time = "time";
    if (method == "directed") files.read.kind = GraphKind::directed;
    InputRows loaded = load_rows(job, files);
    watch = {};
    return loaded;
  }
};

GraphOutput output() { return {"library-out.h5"}; }

void detect(Case& at) {
  DetectSettings settings;
  if (at.is_among(model_names())) settings.model.name = at.method;
  if (at.is_among({"block", "glm"})) settings.model.category = "category";
  if (at.method == "glm") settings.model.covariates = {"x0", "x1", "x2", "x3"};
  if (at.is_among(all_statistic_names())) settings.statistic = {at.method, 19, "", ""};
  if (at.method == "time") {
    run_detect_in_time(at.job, at.rows());
  } else {
    run_detect(at.job, at.rows(), settings);
  }
}

void eigs(Case& at) {
  if (at.method == "time") {
    run_eigs_in_time(at.job, at.rows());
  } else {
    run_eigs(at.job, at.rows());
  }
}

void links_predict(Case& at) {
  PredictSettings settings;
  settings.per_vertex = at.method == "per-vertex";
  if (settings.per_vertex) settings.top = 5;
  run_link_prediction(at.job, at.rows(), settings);
}

void links_score(Case& at) {
  LinkScoreSettings settings;
  settings.scores.method = at.method.substr(0, at.method.find(' '));
  if (settings.scores.method != at.method) settings.pairs = "pairs.csv";
  run_link_scores(at.job, at.rows(), settings);
}

void links_learn(Case& at) {
  LinkLearningSettings settings;
  if (at.method == "table") {
    settings.relational.tables.paths = {"words.csv"};
    settings.relational.tables.vertex_columns = {"vertex"};
  } else if (at.method == "markov") {
    settings.relational.markov = {true, "", "", 4};
  } else {
    settings.classifier = at.method;
  }
  run_link_learning(at.job, at.rows(), settings, "library-out.model");
}

void links_complete(Case& at) {
  CompletionSettings settings;
  if (at.method == "popularity") settings.method = links::Completion::popularity;
  settings.group = "paper";
  settings.members = {at.vertex};
  run_link_completion(at.job, at.rows("edges.csv"), settings);
}

void rank_nodes(Case& at) {
  NodeSettings settings;
  (at.is_among(nodes::detector_names()) ? settings.method.detector : settings.method.reproduce) = at.method;
  run_nodes(at.job, at.rows(), settings);
}

void generate(Case& at) {
  GeneratorOptions options;
  for (const FamilyName& name : kFamilyNames) {
    if (name.word == at.method) options.family = name.family;
  }
  options.scale = at.scale;
  options.degree = at.degree;
  run_generate(at.job, options, output());
}

void fuse(Case& at) {
  const FusionMethod method = at.method == "sum" ? FusionMethod::sum : FusionMethod::bayes;
  run_fuse(at.job, {{"graph.h5", "seen.h5"}}, {method}, output());
}

void partition(Case& at) {
  PartitionSettings settings;
  settings.method = method_named(at.method).value();
  settings.parts = 16;
  run_partition(at.job, at.rows(), settings);
}

void study_roc(Case& at) {
  RocSettings settings;
  settings.files.paths = {"graph.h5"};
  Plant& plant = settings.generator.plants.emplace_back();
  plant.size = 12;
  plant.density = 0.85;
  settings.trials = 4;
  run_roc(at.job, settings);
}

void study_amortization(Case& at) {
  AmortizationSettings settings;
  settings.graph.files.paths = {"graph.h5"};
  settings.methods = {PartitionMethod::fast_hypergraph};
  settings.parts = {16};
  settings.fractions = {0.5};
  run_amortization(at.job, settings);
}

void study_scaling(Case& at) {
  ScalingSettings settings;
  settings.graph.files.paths = {"graph.h5"};
  settings.kinds = {ScalingKind::strong};
  settings.repeats = 1;
  run_scaling(at.job, settings);
}

void study_links(Case& at) {
  LinkStudySettings settings;
  settings.most_pairs = 100000;
  run_link_study(at.job, at.rows(), settings);
}

void study_nodes(Case& at) {
  NodeStudySettings settings;
  settings.generator.scale = at.scale;
  settings.detectors = {"ocsvm"};
  settings.separations = settings.crossings = {};
  settings.seeds = 1;
  run_node_study(at.job, settings);
}

void run(const std::string& command, Case one) {
  const std::map<std::string, void (*)(Case&)> commands = {
      {"detect", detect},
      {"eigs", eigs},
      {"links anomalous", [](Case& at) { run_anomalous_links(at.job, at.rows()); }},
      {"links predict", links_predict},
      {"links score", links_score},
      {"links learn", links_learn},
      {"links complete", links_complete},
      {"nodes", rank_nodes},
      {"info", [](Case& at) { run_info(at.job, {{"edges.csv"}}); }},
      {"import", [](Case& at) { run_import(at.job, {{"edges.csv"}}, output()); }},
      {"generate", generate},
      {"corrupt",
       [](Case& at) { run_corrupt(at.job, {{"graph.h5"}}, {mechanism_named(at.method)}, output()); }},
      {"fuse", fuse},
      {"partition", partition},
      {"plan", [](Case& at) { run_plan(at.job, {{"graph.h5"}}, {}); }},
      {"report",
       [](Case& at) { write_page(at.job.comm, std::vector<std::string>{"result.h5"}, "library-out.html"); }},
      {"study nodes", study_nodes},
      {"study roc", study_roc},
      {"study amortization", study_amortization},
      {"study scaling", study_scaling},
      {"study links", study_links}};
  commands.at(command)(one);
  const double seconds = one.job.comm.max(one.watch.seconds());
  if (one.job.comm.is_root()) std::cout << seconds << '\n';
}

}  // namespace
}  // namespace residua

int main(int argc, char** argv) {
  if (argc != 6) {
    std::cerr << "usage: bench_library COMMAND METHOD SCALE DEGREE VERTEX\n";
    return 2;
  }
  MPI_Init(&argc, &argv);
  residua::Job job{residua::Communicator(MPI_COMM_WORLD)};
  residua::run(argv[1],
               {job, argv[2], static_cast<unsigned>(std::stoul(argv[3])), std::stod(argv[4]), argv[5]});
  MPI_Finalize();
}
