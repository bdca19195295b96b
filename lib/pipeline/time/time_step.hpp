#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <vector>

#include "graph/snapshots.hpp"
#include "model/own_past.hpp"
#include "pipeline/set_sketch.hpp"
#include "subgraphs/detect.hpp"

namespace residua {

/// A set that was news at one step.
struct TrackedSet {
  AnomalousSet set;                  ///< Its edges are those of the window that are not habits.
  std::vector<std::string> members;  ///< The names of its `vertices`.
  Standing standing;
  std::uint32_t id = 0;          ///< From 1. A set that is found again keeps it.
  std::uint32_t first_step = 0;  ///< Where that id was first given.
  SetSketch sketch = {};         ///< For the best few of a step.
};

/// What one step found. The same on every rank.
struct TimeStep {
  RowDigest rows;              ///< Of the step's own snapshot.
  std::uint64_t vertices = 0;  ///< With an edge in the window.
  std::uint64_t edges = 0;     ///< Distinct, in the window.
  double seconds = 0;
  std::uint64_t products = 0;

  // From `detect`.
  double p_value = 1;
  double statistic = std::numeric_limits<double>::quiet_NaN();  ///< NaN if there was nothing to search.
  std::vector<TrackedSet> sets;                                 ///< Significant and news, best first.

  // From `eigs`.
  std::vector<double> eigenvalues;
  std::vector<double> residuals;
  bool converged = true;
};

inline bool has_edges(const TimeStep& step) { return step.edges > 0; }

}  // namespace residua
