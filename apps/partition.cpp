#include "apps/frame/graph_settings.hpp"
#include "apps/frame/partition_settings.hpp"
#include "io/store.hpp"
#include "pipeline/ranges.hpp"
#include "report/results/partition_results.hpp"

namespace residua {
namespace {

struct PartitionOutput {
  GraphOutput graph;  ///< Without its path.
  bool parts_only = false;
};

Outcome run(Job& job, const GraphFiles& files, const PartitionSettings& settings,
            const PartitionOutput& output) {
  require_input(output.graph.shards == 0 || !output.parts_only,
                "--parts-only writes one file; drop it or --shards");
  const auto result = std::make_shared<PartitionResult>(run_partition(job, load_rows(job, files), settings));
  Outcome outcome{describe_partition(*result)};
  outcome.full_table = parts_table(*result);
  outcome.store_arrays = [result](StoreWriter& store) {
    store_partition(store, result->graph, result->data.names, result->parts, result->about);
  };
  if (!output.parts_only) {
    outcome.write_graph = [&job, &output, result](const std::string& path) {
      write_partition(job, *result, {path, output.graph.shards});
    };
  }
  return outcome;
}

}  // namespace

Command partition_command() {
  Command command{"partition",
                  "Split a graph into parts that exchange little, and count what a product sends",
                  "residua partition edges.csv --method fast-hypergraph --parts 64 -o blocks.h5"};
  Settings& settings = command.settings;
  const GraphFiles& files = add_graph_input(settings);
  auto& partition = settings.make<PartitionSettings>();
  auto& output = settings.make<PartitionOutput>();
  settings.add_choice("method", partition.method, method_choices<std::optional<PartitionMethod>>(),
                      "By default fast-hypergraph, or the method of --from");
  settings.add_choice("layout", partition.layout, layout_choices<std::optional<Layout>>(),
                      "By default 2d, or the layout of --from");
  settings.add("parts", partition.parts, "By default one for each rank, or as many as --from has");
  settings.add("imbalance", partition.imbalance,
               "The most nonzeros and vector entries that greedy moves leave in a part, over the mean");
  settings.add("sample", partition.sample, "Partition this share of the edges, then polish on all of them")
      .shown_as("FRACTION");
  settings.add("from", partition.from, "Bring this saved partition up to date, in place of making a new one")
      .shown_as("FILE");
  settings.add("expected-products", partition.expected_products,
               "With --from, repair or repartition only if so many products pay for it on a cluster; 0 for "
               "whenever it has drifted");
  settings.add("shards", output.graph.shards, "Make -o a folder of this many HDF5 files; 0 writes one file")
      .only_with("output");
  settings.add("parts-only", output.parts_only, "Leave the graph and its blocks out of -o")
      .only_with("output");
  settings.limit(ranges_of(partition) + ranges_of(output.graph));
  command.run = [&files, &partition, &output](Job& job) { return run(job, files, partition, output); };
  return command;
}

}  // namespace residua
