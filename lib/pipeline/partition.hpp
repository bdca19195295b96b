#pragma once

#include <optional>
#include <string>

#include "pipeline/graph_files.hpp"
#include "pipeline/placement.hpp"

namespace residua {

struct PartitionSettings {
  /// By default that of `from`, or else fast-hypergraph.
  std::optional<PartitionMethod> method;
  /// By default those of `from`, or else 2D with a part for each rank.
  std::optional<Layout> layout;
  std::optional<std::size_t> parts;

  double imbalance = PartitionOptions().imbalance;
  double sample = 1;
  std::string from;              ///< A saved partition to bring up to date.
  double expected_products = 0;  ///< With `from`: repair or repartition only if this many pay for it.
};

struct PartitionResult {
  Graph graph;
  GraphData data;  ///< The names and the attributes.
  Parts parts;
  KnownParts about;  ///< Without its vertices.
  Layout layout = Layout::two_d;
  LayoutCost cost;
  std::uint64_t random_volume = 0;  ///< Of the hash, on the same grid.
  std::optional<Overlap> overlap;   ///< With `from`, as is the next.
  std::optional<ReuseStep> reuse;
};

/// Partitions a graph into any number of parts. That is both the phase "solve" and the phase "partition".
PartitionResult run_partition(Job& job, InputRows rows, const PartitionSettings& settings = {});

/// Writes the graph in its blocks, with the partition.
void write_partition(Job& job, PartitionResult& result, const GraphOutput& output);

}  // namespace residua
