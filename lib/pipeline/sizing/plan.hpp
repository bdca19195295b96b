#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "pipeline/input.hpp"
#include "pipeline/sizing/memory_model.hpp"
#include "pipeline/time/time_settings.hpp"

namespace residua {

/// Stands for a graph that is not at hand.
struct GraphSize {
  std::optional<std::size_t> vertices;
  std::optional<std::size_t> edges;
  std::size_t largest_degree = 0;
  std::size_t name_bytes = 0;  ///< The mean length of a name; 0 if ids are integers.
};

struct PlanSettings {
  Workload work = {Workload::Task::detect};
  /// Replaces that of `work`. By default a job partitions if it spans nodes, where that is likely to pay.
  std::optional<bool> partitions;
  std::optional<std::size_t> ranks;  ///< By default all the cores of the fewest nodes that hold the job.

  // By default this machine's, but `ranks` are then placed by their memory alone.
  std::optional<std::size_t> node_cores;
  std::optional<std::uint64_t> node_bytes;

  TimeSettings time = {};  ///< The job's own, if the files are read with times.
};

struct Plan {
  GraphProfile graph;
  Workload work;
  int ranks = 1;
  int nodes = 1;
  int ranks_per_node = 1;
  double node_bytes = 0;      ///< That a node has.
  double baseline_bytes = 0;  ///< Of each rank, for the program and MPI.
  RankMemory busiest = {};
  double bytes_per_node = 0;  ///< At the peak on the busiest rank's node, with checkpoints.
  std::string obstacle = {};  ///< Why the job does not fit, with a remedy; empty if it does.

  [[nodiscard]] Grid grid() const { return grid_for(ranks, work.layout); }
  [[nodiscard]] double bytes_per_rank() const { return baseline_bytes + busiest.peak().bytes; }

  /// What to ask of each node: room for the model's error, and for the batch system's own processes.
  [[nodiscard]] double bytes_to_request() const;
};

/// Sizes a job on the graph in `files`, which it reads once in bounded memory, or else on one of this size.
/// With times, the job is the fullest step of the series, and the size is that of a snapshot.
Plan run_plan(Job& job, const GraphFiles& files, const GraphSize& size, const PlanSettings& settings = {});

}  // namespace residua
