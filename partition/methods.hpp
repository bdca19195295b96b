#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "core/progress.hpp"
#include "partition/grid.hpp"
#include "partition/parts.hpp"

namespace residua {

enum class PartitionMethod {
  random,            ///< A hash of the vertex's id.
  zoltan_random,     ///< Zoltan2's random numbers.
  block,             ///< Ranges of ids with equal numbers of nonzeros.
  hypergraph,        ///< Zoltan2's PHG, then greedy moves.
  plain_hypergraph,  ///< PHG alone.
  fast_hypergraph,   ///< Greedy moves alone.
};

struct PartitionOptions {
  PartitionMethod method = PartitionMethod::fast_hypergraph;
  Grid grid;
  double imbalance = 1.1;  ///< What greedy moves allow, for nonzeros and for vector entries.
  double sample = 1;       ///< The share of the edges that a hypergraph method starts from.
  std::uint64_t seed = 1;
  Progress progress;
};

struct MethodEntry {
  PartitionMethod method;
  std::string_view name;
  Parts (*run)(const Graph& graph, const PartitionOptions& options);
  bool calls_zoltan;
  bool follows_edges;  ///< Whether it tries to lower the volume.
  bool polished;       ///< Whether greedy moves on the whole graph finish what it starts.
};

Span<const MethodEntry> partition_methods();
const MethodEntry& method_entry(PartitionMethod method);
std::optional<PartitionMethod> method_named(std::string_view name);

/// Collective. Any number of parts on any number of ranks; parts may be empty. The methods that do not call
/// Zoltan2 give the same partition on every rank count.
Parts partition_graph(const Graph& graph, const PartitionOptions& options);

}  // namespace residua
