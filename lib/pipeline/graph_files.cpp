#include "pipeline/graph_files.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/page_reuse.hpp"
#include "graph/counts.hpp"
#include "graph/generate/generate_categories.hpp"
#include "graph/generate/generate_thanksgiving.hpp"
#include "io/output_file.hpp"
#include "io/write_attributes.hpp"
#include "io/write_graph.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

/// `named` is for `count_graph`, and known only of rows that nothing has changed since they were read.
GraphSummary summarise_rows(Job& job, InputRows& rows, const SnapshotSettings& snapshots, std::uint64_t named,
                            bool takes_step = true) {
  if (!rows.data.edges.timed) return {take_counts(job, rows, named)};
  const Timeline timeline = plan_timeline(job.comm, rows, snapshots);
  rows.data.facts.remarks.push_back(
      describe_timeline(timeline, rows.data.time_format, takes_step && !snapshots.step));
  return {take_counts(job, rows, named), timeline.snapshots};
}

void list_swapped(const Job& job, const GeneratorOptions& options, std::vector<PlantedSet>& planted) {
  constexpr std::uint64_t kMostListed = 1 << 16;
  const SwappedVertices swapped(options);
  if (swapped.size() == 0) return;
  if (swapped.size() > kMostListed)
    return job.progress.note("the swapped vertices are too many to list; --write-labels FILE has them all");
  std::vector<VertexId>& members = planted.emplace_back().members;
  while (members.size() < swapped.size()) members.push_back(swapped[members.size()]);
}

InputRows load_narrow_rows(Job& job, GraphFiles files) {
  files.read.narrow = true;
  return load_rows(job, files);
}

}  // namespace

void check_output(Job& job, const GraphOutput& output) {
  require_ranges(ranges_of(output));
  agree(job.comm, [&] {
    if (job.comm.is_root() && output.shards == 0) check_writable(output.path);
  });
}

void write_rows(Job& job, InputRows& rows, const GraphOutput& output) {
  if (rows.kind == GraphKind::directed) rows.data.kind_hint = KindHint::directed;
  if (rows.kind == GraphKind::bipartite) rows.data.kind_hint = KindHint::bipartite;
  job.progress.status("writing the graph");
  const int shards = narrow<int>(output.shards);
  job.timed("write", [&] {
    PageReuse::release_kept();
    rows.data.narrow.in_use ? write_narrow_graph(job.comm, output.path, rows.data, shards)
                            : write_graph(job.comm, output.path, rows.data, shards);
  });
}

GraphSummary summarise(Job& job, InputRows rows, const SnapshotSettings& snapshots) {
  return summarise_rows(job, rows, snapshots, 0);
}

GraphSummary run_info(Job& job, const GraphFiles& files, const SnapshotSettings& snapshots) {
  InputRows rows = load_narrow_rows(job, files);
  return summarise_rows(job, rows, snapshots, rows.data.facts.named);
}

GraphSummary run_import(Job& job, const GraphFiles& files, const GraphOutput& output) {
  check_output(job, output);
  InputRows rows = is_csv_path(output.path) ? load_rows(job, files) : load_narrow_rows(job, files);
  // Writing uses up narrow rows, and counting uses up the others.
  if (rows.data.narrow.in_use) {
    const GraphSummary summary = {take_counts(job, rows)};
    write_rows(job, rows, output);
    return summary;
  }
  write_rows(job, rows, output);
  return summarise_rows(job, rows, {}, rows.data.facts.named, false);
}

GenerateResult run_generate(Job& job, GeneratorOptions options, const GraphOutput& output,
                            const TableOutputs& tables) {
  require_ranges(ranges_of(options));
  const bool has_features = options.family == GraphFamily::thanksgiving;
  require_input(tables.labels.empty() || has_features,
                "--write-labels: only the family thanksgiving has labels");
  require_input(tables.attributes.empty() || has_features || options.family == GraphFamily::block_model,
                "--write-attributes: only the families sbm and thanksgiving have attributes");
  check_output(job, output);
  options.seed = job.seed;
  options.progress = job.progress;
  GeneratedGraph graph = job.timed("solve", [&] { return generate_graph(job.comm, options); });
  InputRows rows;
  rows.kind = options.kind;
  rows.data.edges = std::move(graph.edges);
  if (options.family == GraphFamily::block_model) rows.data.attributes = block_categories(job.comm, options);
  if (has_features) {
    rows.data.attributes = job.timed("solve", [&] { return thanksgiving_features(job.comm, options); });
    list_swapped(job, options, graph.planted);
  }
  write_rows(job, rows, output);
  job.timed("write", [&] {
    const VertexNames& names = rows.data.names;
    if (!tables.attributes.empty())
      write_attributes(job.comm, tables.attributes, rows.data.attributes, names);
    if (!tables.labels.empty())
      write_attributes(job.comm, tables.labels, thanksgiving_labels(job.comm, options), names);
  });

  GenerateResult result{{{}, std::max(options.snapshots, 1U)}, std::move(graph.planted)};
  GraphCounts& counts = result.summary.counts;
  // Rows are distinct within a snapshot, so only a series needs its edges counted.
  counts.edges = job.comm.sum<std::uint64_t>(rows.data.edges.size());
  if (options.snapshots > 1) counts = count_graph(job.comm, std::move(rows.data.edges), options.kind);
  counts.vertices = std::uint64_t{1} << options.scale;
  return result;
}

}  // namespace residua
