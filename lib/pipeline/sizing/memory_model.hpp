#pragma once

#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include "graph/survey.hpp"
#include "partition/grid.hpp"

namespace residua {

/// What a time step holds beside its window, which is then the job's graph.
struct SeriesShape {
  GraphProfile snapshot;  ///< The largest that is held.
  double held = 1;        ///< The snapshots of the window and its past, in units of that.
  bool summed = false;    ///< Whether the window spans several.
  bool has_past = false;
  double spooled_rows = 0;  ///< Of the whole series; 0 if not known.
};

/// What a job does with its graph, as far as memory depends on it.
struct Workload {
  enum class Task {
    read,  ///< Any job, of which only the loading of the rows is modelled.
    eigs,
    detect,
  };

  Task task = Task::read;
  std::size_t eigenpairs = 0;  ///< 0 for the task's own choice, as is the tolerance.
  double tolerance = 0;
  Layout layout = Layout::two_d;
  bool partitions = false;  ///< With greedy moves, in place of the hash.
  std::optional<SeriesShape> series = {};
  bool narrow_rows = false;  ///< Whether a job that only reads may hold its ids in 32 bits.
};

/// The bytes that one rank holds at the height of a phase, beyond those of the program and MPI.
struct PhaseMemory {
  std::string_view name;
  double bytes = 0;
};

struct RankMemory {
  std::vector<PhaseMemory> phases;  ///< In the order in which they run.
  double while_saving = 0;          ///< The peak if the solver writes a checkpoint.
  double on_retry = 0;  ///< The peak if `eigs` has to start again with a wide block, in double precision.
  double local_vertices = 0;  ///< Those that the rank numbers, its own and their neighbours.

  [[nodiscard]] const PhaseMemory& peak() const;
};

enum class WhichRank { typical, busiest };

/// Adds up the arrays that each phase holds at once. The busiest rank is the one with the largest hub.
RankMemory estimate_memory(const GraphProfile& graph, const Workload& work, int ranks,
                           WhichRank which = WhichRank::busiest);

/// What the ranks hold on average at some moment, however the graph is partitioned and however soon the
/// solver converges. With less the job cannot run. For a series it is 0, as nothing is certain.
double least_memory(const GraphProfile& graph, const Workload& work, int ranks);

/// What each of so many ranks holds without a graph: this process's size before it reads one, and MPI's
/// buffers for the other ranks.
double baseline_memory(double process_bytes, int ranks, int ranks_per_node);

}  // namespace residua
