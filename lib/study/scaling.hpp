#pragma once

#include <optional>
#include <string>
#include <vector>

#include "pipeline/placement.hpp"
#include "study/interval.hpp"
#include "study/machine.hpp"
#include "study/study_graph.hpp"

namespace residua {

enum class ScalingKind {
  strong,  ///< One graph on every rank count.
  weak,    ///< Random graphs that grow with the ranks, from the generator's scale on one.
};

struct ScalingSettings {
  StudyGraph graph;
  std::vector<ScalingKind> kinds = {ScalingKind::strong, ScalingKind::weak};
  std::vector<int> ranks;  ///< None above the job's. By default the powers of two, and the job's own.
  PartitionMethod method = PartitionMethod::random;
  Layout layout = Layout::two_d;
  std::size_t eigenpairs = 10;
  std::size_t repeats = 3;

  std::vector<int> parts;  ///< For modelled strong scaling of the product.
  MachineSettings machine;

  std::vector<std::string> gather;  ///< Earlier results to put together, in place of new runs.
};

/// The times are all measured, or all modelled; the model knows only the product's.
struct ScalingPoint {
  ScalingKind kind = ScalingKind::strong;
  bool measured = true;
  std::string
      setup;  ///< What else must be equal for two points to be compared: the method, layout and solve.
  int ranks = 1;
  bool oversubscribed = false;
  std::uint64_t vertices = 0;
  std::uint64_t edges = 0;
  std::uint64_t volume = 0;
  std::uint64_t max_messages = 0;

  Interval seconds;                  ///< From edges in memory to eigenpairs.
  double products = NAN;             ///< In that solve.
  double seconds_per_product = NAN;  ///< Measured: the whole solve's time over its products.

  /// Edges multiplied per second, over that of the comparable point with the fewest ranks; then per rank.
  double speedup = 1;
  double efficiency = 1;
};

struct ScalingResult {
  std::vector<ScalingPoint> points;     ///< Comparable ones are together, by rank count. Rank 0 has them all.
  std::optional<MachineStudy> machine;  ///< If this run modelled any.
};

/// Runs `eigs` on the first so many of the job's ranks, while the others sleep.
ScalingResult run_scaling(Job& job, const ScalingSettings& settings);

/// Sorts the points, and sets their speed-ups and efficiencies.
void compare_points(std::vector<ScalingPoint>& points);

/// Collective. On rank 0, the measured points of a result that `study scaling` wrote as JSON or HDF5.
std::vector<ScalingPoint> read_scaling_points(const Communicator& comm, const std::string& path);

}  // namespace residua
