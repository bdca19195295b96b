#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "apps/frame/command.hpp"
#include "apps/frame/graph_settings.hpp"
#include "apps/frame/partition_settings.hpp"
#include "apps/frame/time_settings.hpp"
#include "core/memory_limits.hpp"
#include "io/read_graph.hpp"
#include "pipeline/ranges.hpp"
#include "report/results/plan_results.hpp"

namespace residua {
namespace {

namespace fs = std::filesystem;

void add_size_settings(Settings& settings, GraphSize& size) {
  settings.add("vertices", size.vertices, "With --edges, the size of a graph that is not given");
  settings.add("edges", size.edges, "Its distinct edges");
  settings.add("max-degree", size.largest_degree, "Its largest degree, if it has a hub");
  settings.add("name-bytes", size.name_bytes,
               "The mean length of its vertices' names; 0 if they are integers");
}

void add_machine_settings(Settings& settings, PlanSettings& plan) {
  settings.add("ranks", plan.ranks, "By default all the cores of the fewest nodes that hold the job");
  settings.add("node-cores", plan.node_cores,
               "The most ranks on a node; without --ranks, by default this machine's cores");
  settings.add_custom("node-memory", "SIZE", {}, "A node's memory, such as 256G; by default this machine's",
                      [&plan](const Setting& self) { plan.node_bytes = read_bytes(self.words[0]); });
}

/// The settings that the job takes too. Returns those of a series.
const TimeSettings& add_job_settings(Settings& settings, PlanSettings& plan, ReadOptions& read) {
  settings
      .add("config", settings.make<std::string>(), "A TOML file of settings; the job's own table counts too")
      .shown_as("FILE");
  settings.add("k", plan.work.eigenpairs, "The job's -k; 0 for its default");
  settings.add("tol", plan.work.tolerance, "The job's --tol; 0 for its default");
  settings.add_choice("partition", plan.partitions,
                      {{"auto", std::nullopt}, {"random", false}, {"fast-hypergraph", true}},
                      "The job's --partition");
  settings.add_choice("layout", plan.work.layout, layout_choices<Layout>(), "The job's --layout");
  add_read_settings(settings, read);
  const TimeSettings& time = add_step_settings(settings, read, true);
  settings.find("history")->afterwards = [&plan, needs_time = settings.find("history")->afterwards] {
    needs_time();
    if (plan.work.task != Workload::Task::detect) throw InputError("needs --for detect");
  };
  return time;
}

/// As it would be typed in any folder; empty for a default.
std::string flag_of(const Setting& setting) {
  const std::string word = fmt::to_string(fmt::join(setting.words, ","));
  if (word.empty() || word == setting.initial) return "";
  return setting.spelling() + (setting.name.size() == 1 ? "" : "=") +
         (setting.type == "FILE" ? fs::absolute(word).string() : word);
}

/// Has each setting from `first` on leave its flag in `flags` when it is given.
void pass_on(Settings& settings, std::size_t first, Words& flags) {
  flags.resize(settings.all().size() - first);
  for (std::size_t index = 0; index < flags.size(); ++index) {
    Setting& setting = settings.all()[first + index];
    setting.store = [store = setting.store, &flag = flags[index]](const Setting& self) {
      store(self);
      flag = flag_of(self);
    };
  }
}

/// The folder that holds jobs/ and configs/: installed beside the program, or else the sources.
fs::path home_of(const fs::path& program) {
  const fs::path installed = program.parent_path().parent_path() / "share/residua";
  return fs::exists(installed / "jobs/batch.sh") ? installed : RESIDUA_SOURCES;
}

BatchCommand batch_command(const Job& job, const GraphFiles& files, Words flags) {
  flags.erase(std::remove(flags.begin(), flags.end(), ""), flags.end());
  const fs::path program = fs::read_symlink("/proc/self/exe");
  BatchCommand command{home_of(program), program, {}, std::move(flags)};
  if (job.seed != Job(job.comm).seed) command.flags.push_back("--seed=" + std::to_string(job.seed));
  require_input(can_read_again(job.comm, files.paths),
                "a batch job cannot read this standard input or pipe; save the graph to a file first");
  for (const std::string& path : files.paths) command.graph.push_back(fs::absolute(path));
  return command;
}

}  // namespace

Command plan_command() {
  Command command{"plan", "Size a job: its memory for each rank, its grid and its nodes",
                  "residua plan graph.h5 --node-memory 256G --node-cores 64 --sbatch > detect.sbatch"};
  Settings& settings = command.settings;
  auto& files = settings.make<GraphFiles>();
  auto& size = settings.make<GraphSize>();
  auto& plan = settings.make<PlanSettings>();
  auto& sbatch = settings.make<bool>();
  settings.add("graph", files.paths, "Files or folders that hold one graph; it need not fit in memory")
      .shown_as("PATH")
      .argument()
      .needed = false;
  add_size_settings(settings, size);
  settings.add_choice("for", plan.work.task,
                      {{"detect", Workload::Task::detect}, {"eigs", Workload::Task::eigs}},
                      "The command to size");
  add_machine_settings(settings, plan);
  settings.add("sbatch", sbatch, "Print a Slurm script for the job");
  const std::size_t own_settings = settings.all().size();
  const TimeSettings& time = add_job_settings(settings, plan, files.read);
  settings.limit(ranges_of(size) + ranges_of(plan));
  auto& flags = settings.make<Words>();
  pass_on(settings, own_settings, flags);

  command.run = [&files, &size, &plan, &sbatch, &flags, &time](Job& job) {
    plan.time = time;
    const BatchCommand batch = sbatch ? batch_command(job, files, flags) : BatchCommand();
    const Plan sized = run_plan(job, files, size, plan);
    Outcome outcome{describe_plan(sized)};
    if (!sbatch) return outcome;
    require_input(sized.obstacle.empty(),
                  "no script is written for a job that does not fit: " + sized.obstacle);
    outcome.verbatim = batch_script(sized, batch);
    outcome.document.add("script", outcome.verbatim, kInJson);
    return outcome;
  };
  return command;
}

}  // namespace residua
