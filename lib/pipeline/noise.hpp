#pragma once

#include <cstdint>
#include <vector>

#include "model/noise/fusion.hpp"
#include "pipeline/graph_files.hpp"

namespace residua {

struct CorruptResult {
  GraphSummary summary;  ///< Of the observation.
  Mechanism mechanism = Mechanism::deletion;
  ErrorCounts errors;    ///< Added up over the snapshots.
  double parameter = 0;  ///< The mean over the snapshots, by their edges.
};

/// Writes an observation of the graph, with its names and attributes. Timed rows are corrupted snapshot by
/// snapshot, and each gets the time at which its snapshot starts. Corrupting is the phase "solve".
CorruptResult run_corrupt(Job& job, const GraphFiles& files, CorruptionOptions options,
                          const GraphOutput& output, const SnapshotSettings& snapshots = {});

struct FuseResult {
  GraphSummary summary;  ///< Of the fused graph.
  FusionMethod method = FusionMethod::sum;
  std::vector<std::uint64_t> observed_edges;  ///< Added up over the snapshots.
  double disagreement = 0;
  std::uint64_t confused_pairs = 0;  ///< These two are as in `Fusion`, and added up over the snapshots.
  std::uint64_t moved_ends = 0;
};

/// Writes the fusion of several observations, one for each of the paths, whose vertices are matched by name.
/// It has the attributes of the first that has any. Timed rows are fused snapshot by snapshot. Fusing is the
/// phase "solve".
FuseResult run_fuse(Job& job, const GraphFiles& files, const FusionOptions& options,
                    const GraphOutput& output, const SnapshotSettings& snapshots = {});

}  // namespace residua
