#include "pipeline/partition.hpp"

#include "core/error.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

PartitionOptions options_for(const Job& job, const PartitionSettings& settings,
                             const std::optional<SavedPartition>& saved, Layout layout) {
  const std::size_t parts = settings.parts.value_or(saved ? saved->known.grid.parts() : job.comm.size());
  const PartitionMethod method =
      settings.method.value_or(saved ? saved->known.method : PartitionMethod::fast_hypergraph);
  require_input(settings.sample == 1 || method_entry(method).follows_edges,
                "--sample serves the hypergraph methods only; drop it or choose one of them");
  if (parts == 1 && !settings.parts)
    job.progress.note("there is one part, as there is one rank; give --parts for more");
  return {
      method,      grid_for(static_cast<int>(parts), layout), settings.imbalance, settings.sample, job.seed,
      job.progress};
}

void bring_up_to_date(KnownParts earlier, const PartitionOptions& options, double expected_products,
                      PartitionResult& result) {
  PartitionKeeper keeper(options, std::move(earlier));
  std::optional<Horizon> horizon;
  if (expected_products > 0) horizon = Horizon{expected_products, {}};
  result.parts = keeper.update(result.graph, horizon);
  result.reuse = keeper.last_step();
  result.about = {options.grid, options.method, keeper.known().fresh_ratio, keeper.known().seconds, {}, {}};
}

}  // namespace

PartitionResult run_partition(Job& job, InputRows rows, const PartitionSettings& settings) {
  require_ranges(ranges_of(settings));
  std::optional<SavedPartition> saved;
  if (!settings.from.empty())
    saved = job.timed("load", [&] { return load_partition(job.comm, settings.from, rows.data.names); });
  const Layout layout = settings.layout.value_or(saved ? layout_of(saved->known.grid) : Layout::two_d);
  const PartitionOptions options = options_for(job, settings, saved, layout);
  Graph built = take_graph(job, rows);
  PartitionResult result{std::move(built),
                         std::move(rows.data),
                         {},
                         {options.grid, options.method, 1, 0, {}, {}},
                         layout,
                         {},
                         0,
                         {},
                         {}};
  const Graph& graph = result.graph;
  require_edges(graph, rows);
  if (saved) result.overlap = note_overlap(job, *saved, graph);

  const Stopwatch watch;
  job.timed("solve", [&] {
    job.timed("partition", [&] {
      if (saved)
        return bring_up_to_date(std::move(saved->known), options, settings.expected_products, result);
      result.parts = partition_graph(graph, options);
    });
  });
  const double seconds = job.comm.max(watch.seconds());

  job.progress.status("counting the volume");
  job.timed("count", [&] {
    result.cost = result.reuse ? result.reuse->cost : layout_cost(graph, options.grid, result.parts);
    const bool is_hash = options.method == PartitionMethod::random && !saved;
    result.random_volume =
        is_hash
            ? result.cost.volume
            : layout_cost(graph, options.grid, hashed_parts(graph.owned_ids(), options.grid.parts())).volume;
    if (saved) return;
    result.about.fresh_ratio = volume_ratio(graph, options.grid, result.cost);
    result.about.seconds = seconds;
  });
  return result;
}

void write_partition(Job& job, PartitionResult& result, const GraphOutput& output) {
  require_ranges(ranges_of(output));
  job.progress.status("writing the blocks");
  write_partitioned_graph(output.path, narrow<int>(output.shards), result.graph, result.data, result.parts,
                          result.about);
}

}  // namespace residua
