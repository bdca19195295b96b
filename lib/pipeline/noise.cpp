#include "pipeline/noise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/error.hpp"
#include "graph/counts.hpp"
#include "graph/edge_rows.hpp"
#include "graph/snapshots.hpp"
#include "model/noise/corruption_series.hpp"
#include "pipeline/fitting.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

/// An error further than this from the one asked for is pointed out.
constexpr double kNoticeable = 0.01;
/// So is a disagreement above this.
constexpr double kUnrelated = 0.95;

/// Without times, the rows are distinct edges and every vertex is declared once.
GraphCounts count_written(Job& job, InputRows& rows) {
  EdgeList& edges = rows.data.edges;
  if (edges.timed) return count_graph(job.comm, std::move(edges), rows.kind);
  return {job.comm.sum<std::uint64_t>(edges.declared.size()), job.comm.sum<std::uint64_t>(edges.size())};
}

void corrupt_whole(Job& job, InputRows& rows, const CorruptionOptions& options, CorruptResult& result) {
  const Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  job.progress.status("corrupting");
  Observation observation = job.timed("solve", [&] { return corrupt_graph(graph, options); });
  rows.data.edges = std::move(observation.edges);
  result.errors = observation.counts;
  result.parameter = observation.parameter;
}

/// Rows with times, which are taken a snapshot at a time and replaced.
class Series {
 public:
  /// Collective. The inputs share one timeline, and keep all but their rows.
  Series(Job& job, Span<InputRows> inputs, const SnapshotSettings& settings) : job_(job), inputs_(inputs) {
    InputRows times;
    times.origin = inputs[0].origin;
    times.data.time_format = inputs[0].data.time_format;
    times.data.edges.timed = written_.timed = true;
    for (InputRows& rows : inputs) {
      require_input(rows.data.time_format.dates() == times.data.time_format.dates(),
                    fmt::format("{}: its times and those of {} are not both dates or both numbers",
                                rows.origin, times.origin));
      append_to(times.data.edges.time, rows.data.edges.time);
      append_to(written_.declared, rows.data.edges.declared);
      agree(job.comm, [&] { rows.data.spool.take(rows.data.edges); });
      const bool weighted = rows.data.edges.weighted;
      rows.data.edges = {};
      rows.data.edges.weighted = weighted;
    }
    timeline_ = plan_timeline(job.comm, times, settings);
    for (const InputRows& rows : inputs)
      note_input(job, rows, {describe_timeline(timeline_, times.data.time_format, !settings.step)});
  }

  [[nodiscard]] std::uint32_t snapshots() const { return timeline_.snapshots; }

  /// Collective. Has `replace(snapshot, graphs)` give the rows of each snapshot in which an input has edges.
  /// They get the time at which it starts, and become the first input's.
  template <class Replace>
  void rewrite(const std::string& activity, const Replace& replace) {
    for (std::uint32_t snapshot = 0; snapshot < snapshots(); ++snapshot) {
      job_.progress.status(activity, fmt::format("snapshot {} of {}", snapshot + 1, snapshots()));
      const std::vector<Graph> graphs = job_.timed("prepare", [&] { return take(snapshot); });
      const auto has_edges = [](const Graph& graph) { return graph.counts.edges > 0; };
      if (std::none_of(graphs.begin(), graphs.end(), has_edges)) continue;
      const EdgeList rows = job_.timed("solve", [&] { return replace(snapshot, graphs); });
      written_.weighted = rows.weighted;
      append_rows(written_, rows);
      written_.time.resize(written_.size(), timeline_.grid.start_of(snapshot));
    }
    inputs_[0].data.edges = std::move(written_);
  }

 private:
  std::vector<Graph> take(std::uint32_t snapshot) {
    std::vector<Graph> graphs;
    for (InputRows& input : inputs_) {
      EdgeList rows = take_snapshot(job_.comm, input.data.spool, timeline_.grid, snapshot, -HUGE_VAL).rows;
      rows.weighted = input.data.edges.weighted;
      graphs.push_back(build_graph(job_.comm, std::move(rows), input.kind));
    }
    return graphs;
  }

  Job& job_;
  Span<InputRows> inputs_;
  Timeline timeline_;
  EdgeList written_;
};

void corrupt_snapshots(Job& job, InputRows& rows, const CorruptionOptions& options,
                       const SnapshotSettings& settings, CorruptResult& result) {
  Series series(job, {&rows, 1}, settings);
  SeriesCorruption corruption(options);
  series.rewrite("corrupting", [&](std::uint32_t snapshot, const std::vector<Graph>& graphs) {
    Observation observation = corruption.corrupt(graphs[0], snapshot);
    result.parameter += observation.parameter * static_cast<double>(observation.counts.true_edges);
    return std::move(observation.edges);
  });
  result.errors = corruption.totals();
  require_input(result.errors.true_edges > 0, rows.origin + ": no snapshot has an edge to corrupt");
  result.parameter /= static_cast<double>(result.errors.true_edges);
  result.summary.snapshots = series.snapshots();
}

/// Collective. A name's id follows from its hash, so the same vertex has the same id in every observation.
void merge_vertices(const Communicator& comm, InputRows& observation, InputRows& fused) {
  require_input(observation.kind == fused.kind,
                fmt::format("{}: it is {} and {} is {}; fuse observations of one graph", observation.origin,
                            name_of(observation.kind), fused.origin, name_of(fused.kind)));
  const NameTable& names = observation.data.names.local();
  const bool same = fused.data.names.add(comm, names.names()) == names.ids();
  require_input(!comm.any(!same), observation.origin + ": two vertex names share a hash; rename one of them");
  observation.data.names = {};
  if (fused.data.attributes.columns.empty()) fused.data.attributes = std::move(observation.data.attributes);
}

/// Collective. Adds to the result what `fuse_graphs` does not keep.
EdgeList fuse_and_count(const std::vector<Graph>& observations, const FusionOptions& options,
                        FuseResult& result) {
  Fusion fusion = fuse_graphs(observations, options);
  for (std::size_t index = 0; index < observations.size(); ++index) {
    result.observed_edges[index] += observations[index].counts.edges;
    result.disagreement += fusion.disagreement * static_cast<double>(observations[index].counts.edges);
  }
  result.confused_pairs += fusion.confused_pairs;
  result.moved_ends += fusion.moved_ends;
  return std::move(fusion.edges);
}

}  // namespace

CorruptResult run_corrupt(Job& job, const GraphFiles& files, CorruptionOptions options,
                          const GraphOutput& output, const SnapshotSettings& snapshots) {
  require_ranges(ranges_of(options));
  check_output(job, output);
  options.seed = job.seed;
  InputRows rows = load_rows(job, files);
  prepare_for_model(job, rows, {}, !rows.data.edges.timed);
  CorruptResult result{{}, options.mechanism, {}};
  rows.data.edges.timed ? corrupt_snapshots(job, rows, options, snapshots, result)
                        : corrupt_whole(job, rows, options, result);
  if (std::abs(result.errors.error() - options.error) > kNoticeable) {
    job.progress.note(fmt::format("this graph allows no edge error of {}; the nearest found is {:.3g}",
                                  options.error, result.errors.error()));
  }
  write_rows(job, rows, output);
  result.summary.counts = count_written(job, rows);
  return result;
}

FuseResult run_fuse(Job& job, const GraphFiles& files, const FusionOptions& options,
                    const GraphOutput& output, const SnapshotSettings& snapshots) {
  require_ranges(ranges_of(options));
  check_fusion(options, files.paths.size());
  check_output(job, output);
  FuseResult result{{}, options.method, std::vector<std::uint64_t>(files.paths.size())};
  const bool timed = !files.read.time.empty();
  std::vector<InputRows> inputs;
  std::vector<Graph> graphs;
  for (const std::string& path : files.paths) {
    InputRows& rows = inputs.emplace_back(load_rows(job, {{path}, files.read}));
    prepare_for_model(job, rows, {}, !timed);
    if (!timed) graphs.push_back(take_graph(job, rows));
    if (inputs.size() > 1) merge_vertices(job.comm, rows, inputs[0]);
  }
  InputRows& fused = inputs[0];
  if (timed) {
    Series series(job, inputs, snapshots);
    series.rewrite("fusing", [&](std::uint32_t /*snapshot*/, const std::vector<Graph>& observations) {
      return fuse_and_count(observations, options, result);
    });
    result.summary.snapshots = series.snapshots();
  } else {
    job.progress.status("fusing");
    fused.data.edges = job.timed("solve", [&] { return fuse_and_count(graphs, options, result); });
    graphs.clear();
  }
  const double edges = std::accumulate(result.observed_edges.begin(), result.observed_edges.end(), 0.0);
  require_input(edges > 0, "no observation has an edge, so there is nothing to fuse");
  result.disagreement /= edges;
  if (result.disagreement > kUnrelated) {
    job.progress.note(
        "the observations share almost no edge; check that they spell their vertices' names alike");
  }
  fused.data.facts.weight.clear();
  write_rows(job, fused, output);
  result.summary.counts = count_written(job, fused);
  return result;
}

}  // namespace residua
