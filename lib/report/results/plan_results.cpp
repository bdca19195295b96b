#include "report/results/plan_results.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/memory_limits.hpp"
#include "core/plural.hpp"

namespace residua {
namespace {

const char* command_of(const Plan& plan) {
  return plan.work.task == Workload::Task::eigs ? "eigs" : "detect";
}

Value whole(double number) { return std::llround(number); }

std::string headline(const Plan& plan) {
  return fmt::format("{} on {} needs about {} for {}.", command_of(plan),
                     plural(static_cast<unsigned>(plan.ranks), "rank"), spell_bytes(plan.bytes_per_rank()),
                     plan.ranks == 1 ? "it" : "the largest");
}

std::string placement(const Plan& plan) {
  if (!plan.obstacle.empty())
    return fmt::format("It does not fit on nodes with {}: {}.", spell_bytes(plan.node_bytes), plan.obstacle);
  return fmt::format("It fits on {} with {}, at {} a node; ask for {} a node.",
                     plural(static_cast<unsigned>(plan.nodes), "node"), spell_bytes(plan.node_bytes),
                     plural(static_cast<unsigned>(plan.ranks_per_node), "rank"),
                     spell_bytes(plan.bytes_to_request()));
}

ResultTable phases_table(const Plan& plan) {
  ResultTable table{
      "phases", {{"phase"}, {"memory", {}, kInText}, {"memory_bytes", {}, kInJson}}, kInText | kInJson};
  const auto add = [&](std::string_view phase, double bytes) {
    table.add_row(
        {std::string(phase), spell_bytes(plan.baseline_bytes + bytes), whole(plan.baseline_bytes + bytes)});
  };
  add("start", 0);
  for (const PhaseMemory& phase : plan.busiest.phases) add(phase.name, phase.bytes);
  add("with --checkpoint", plan.busiest.while_saving);
  if (plan.work.task == Workload::Task::eigs) add("if the solver retries", plan.busiest.on_retry);
  return table;
}

void describe_series(Document& document, const Plan& plan) {
  const SeriesShape& series = *plan.work.series;
  const double scratch = series.spooled_rows * (series.snapshot.weighted ? 32 : 24);
  document.say(
      "The figures are those of the fullest time step, and the vertices and edges those of its window." +
      (scratch > 0 ? fmt::format(" All rows wait in $TMPDIR, and take {} there.", spell_bytes(scratch))
                   : ""));
  if (scratch > 0) document.add("scratch_bytes", whole(scratch), kInJson | kInCsv);
}

/// One word for bash, whatever it holds. Control characters are escaped, so the word stays on its line.
std::string for_bash(const std::string& word) {
  const auto is_control = [](unsigned char letter) { return letter < ' ' || letter == 0x7f; };
  std::string text = "'";
  for (const char letter : word) {
    const auto byte = static_cast<unsigned char>(letter);
    text += letter == '\''     ? R"('\'')"
            : is_control(byte) ? fmt::format("'$'\\x{:02x}''", byte)
                               : std::string{letter};
  }
  return text + "'";
}

std::string for_bash(const std::vector<std::string>& words) {
  std::string text;
  for (const std::string& word : words) text += (text.empty() ? "" : " ") + for_bash(word);
  return text;
}

constexpr std::string_view kScript = R"(#!/bin/bash
# Usage: sbatch SCRIPT {usage}[RESULT [FLAG...]]
# {headline} The same submission resumes a job that was stopped.
#SBATCH --job-name=residua-{command}
#SBATCH --nodes={nodes}
#SBATCH --ntasks={ranks}
#SBATCH --ntasks-per-node={ranks_per_node}
#SBATCH --mem={mebibytes}M
#SBATCH --time=01:00:00
#SBATCH --requeue
#SBATCH --open-mode=append
#SBATCH --signal=USR1@120
export RESIDUA_HOME=${{RESIDUA_HOME:-{home}}}
export RESIDUA=${{RESIDUA:-{program}}}
# shellcheck source=/dev/null
source "$RESIDUA_HOME/jobs/batch.sh" || exit
{graph}
flags=({flags})
result=${{1:-residua-{command}.h5}}

requeue_if_overdue "$result.checkpoint"
srun "$RESIDUA" {command} "${{graph[@]}}" --output "$result" --checkpoint "$result.checkpoint" \
  "${{flags[@]}}" "${{@:2}}" || requeue_if_checkpointed
rm -rf -- "$result.checkpoint"
)";

}  // namespace

Document describe_plan(const Plan& plan) {
  const Grid grid = plan.grid();
  Document document;
  document.say(headline(plan) + " " + placement(plan));
  if (plan.work.series) describe_series(document, plan);
  document.add("for", command_of(plan), kInData);
  document.add(plan.graph.kind == GraphKind::directed ? "vertex_roles" : "vertices",
               whole(plan.graph.vertices));
  document.add("edges", whole(plan.graph.edges));
  document.add("ranks", plan.ranks);
  document.add("grid", fmt::format("{} by {}", grid.rows, grid.columns), kInText);
  document.add("grid_rows", grid.rows, kInData);
  document.add("grid_columns", grid.columns, kInData);
  document.add("partition", plan.work.partitions ? "fast-hypergraph" : "random");
  document.add("fits", plan.obstacle.empty(), kInData);
  document.add("nodes", plan.nodes, plan.obstacle.empty() ? kEverywhere : kInData);
  document.add("ranks_per_node", plan.ranks_per_node, kInData);
  document.add("memory_bytes_per_rank", whole(plan.bytes_per_rank()), kInData);
  document.add("memory_bytes_per_node", whole(plan.bytes_per_node), kInData);
  document.add("least_memory_bytes_per_rank", whole(least_memory(plan.graph, plan.work, plan.ranks)),
               kInData);
  document.add(phases_table(plan));
  return document;
}

std::string batch_script(const Plan& plan, const BatchCommand& command) {
  using fmt::arg;
  const bool takes_graph = command.graph.empty();
  return fmt::format(kScript, arg("usage", takes_graph ? "GRAPH " : ""), arg("headline", headline(plan)),
                     arg("command", command_of(plan)), arg("nodes", plan.nodes), arg("ranks", plan.ranks),
                     arg("ranks_per_node", plan.ranks_per_node),
                     arg("mebibytes", std::llround(std::floor(plan.bytes_to_request() / 0x1p20))),
                     arg("home", for_bash(command.home)), arg("program", for_bash(command.program)),
                     arg("graph", takes_graph ? "graph=(\"${1:?give a graph}\")\nshift"
                                              : "graph=(" + for_bash(command.graph) + ")"),
                     arg("flags", for_bash(command.flags)));
}

}  // namespace residua
