#include "study/roc.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "core/error.hpp"
#include "graph/generate/family_names.hpp"
#include "pipeline/graph_files.hpp"
#include "study/ranges.hpp"
#include "study/roc_experiments.hpp"
#include "study/study_graph.hpp"

namespace residua {
namespace {

/// A trial gets a rank for every so many rows, which take about half a gigabyte.
constexpr double kRowsPerRank = 1 << 22;

int team_size_for(const Job& job, const RocSettings& settings, double rows) {
  const double ranks =
      settings.ranks_per_trial > 0 ? settings.ranks_per_trial : std::ceil(rows / kRowsPerRank);
  return static_cast<int>(std::clamp<double>(ranks, 1, job.comm.size()));
}

std::string describe_generator(const GeneratorOptions& options, GraphKind kind) {
  std::string text =
      fmt::format("{}{} {}", options.weighted ? "weighted " : "", name_of(kind), title_of(options.family));
  if (options.family == GraphFamily::rmat) text += fmt::format(" ({})", fmt::join(options.abc, ", "));
  if (options.snapshots > 0) text += fmt::format(", {} snapshots", options.snapshots);
  return text;
}

/// Fills in what the result says of the background, and returns its rows if it is in files.
std::optional<InputRows> meet_background(Job& job, const RocSettings& settings, RocResult& result) {
  result.from_files = !settings.files.paths.empty();
  if (!result.from_files) {
    require_input(
        settings.files.read.time.empty() && settings.files.read.weight.empty() &&
            settings.files.read.attributes.empty(),
        "--time, --weight and --attributes need a graph; a generated one has --snapshots, --weighted "
        "and, with --family sbm, the attribute \"category\"");
    const GeneratorOptions& options = settings.generator;
    result.background = describe_generator(options, settings.files.read.kind);
    const double vertices = std::ldexp(1.0, static_cast<int>(options.scale));
    result.counts = {
        static_cast<std::uint64_t>(vertices),
        static_cast<std::uint64_t>(std::llround(std::min(options.degree, vertices) * vertices / 2))};
    return std::nullopt;
  }
  InputRows rows = load_rows(job, settings.files);
  result.background = rows.origin;
  result.counts = summarise(job, rows, settings.snapshots).counts;
  require_input(result.counts.edges > 0,
                rows.origin + ": the graph has no edges, so there is nothing to study");
  return rows;
}

}  // namespace

RocResult run_roc(Job& job, const RocSettings& settings) {
  require_ranges(ranges_of(settings));
  const RocPlan plan = plan_study(settings);
  RocResult result;
  std::optional<InputRows> rows = meet_background(job, settings, result);
  const double size =
      rows ? job.comm.sum(static_cast<double>(rows->data.edges.size()))
           : static_cast<double>(result.counts.edges) * std::max(settings.generator.snapshots, 1U);
  TrialPool pool(
      job, can_read_again(job.comm, settings.files) ? team_size_for(job, settings, size) : job.comm.size());
  if (pool.teams() > 1) rows.reset();

  std::optional<Background> background;
  job.timed("load", [&] {
    pool.on_each_team([&] {
      if (!result.from_files)
        return static_cast<void>(background.emplace(pool.team(), settings, plan.smallest));
      background.emplace(pool.team(), settings,
                         rows ? std::move(*rows) : load_rows(pool.team(), settings.files));
    });
  });

  result.teams = pool.teams();
  result.level = settings.search.level;
  result.top = settings.top;
  result.edge_error = settings.corruption.error;
  result.sizes = settings.sizes;
  // A set near half of the vertices would match the whole graph.
  const std::uint64_t room = result.counts.vertices / 3;
  require_input(!plan.smallest || room >= 3,
                result.background + ": it has too few vertices to plant sets in");
  result.sizes.largest = static_cast<std::uint32_t>(std::min<std::uint64_t>(settings.sizes.largest, room));
  job.timed("solve", [&] {
    const TrialRunner runner(pool, settings, plan, *background);
    if (plan.smallest) {
      result.searches = search_sizes(pool, runner, plan, result.sizes);
    } else {
      result.curves = trace_curves(pool, runner, plan, background->is_constant());
      result.null_trials = null_trials_of(plan, background->is_constant());
    }
  });
  pool.finish();
  return result;
}

}  // namespace residua
