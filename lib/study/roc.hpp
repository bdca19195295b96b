#pragma once

#include <cmath>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "study/roc_curve.hpp"
#include "study/roc_plan.hpp"

namespace residua {

/// The detection rate at which Miller et al. compare false alarms.
inline constexpr double kComparedDetectionRate = 0.8;

/// How well an arm named the signal's vertices over some plantings.
struct Recovery {
  std::uint32_t plantings = 0;
  std::uint32_t recovered = 0;  ///< By a set with a Jaccard index of 1/2 or more.
  double precision = 0;         ///< The mean, of the first set reported.
  double recall = 0;
  double median_rank = NAN;  ///< Of the sets that recovered it.
};

/// One signal through one arm.
struct RocOutcome {
  Plant signal;
  ArmName arm;
  std::vector<RocPoint> curve;
  Interval area;
  double equal_error_rate = 0;
  double compared_false_alarms = 0;  ///< The rate at `kComparedDetectionRate`.
  Recovery recovery;
  /// At the level, for the default statistic: the graphs without the signal and with it that raised an alarm.
  std::optional<std::uint32_t> false_alarms;
  std::optional<std::uint32_t> detections;
};

/// The search for the smallest set that one arm recovers often enough.
struct SizeOutcome {
  struct Step {
    std::uint32_t size;
    Recovery recovery;
  };

  ArmName arm;
  std::vector<Step> steps;       ///< The sizes tried, ascending. One is given up once it cannot pass.
  std::optional<Step> smallest;  ///< None if even the largest size failed.
};

/// The same on every rank. It has either curves or searches.
struct RocResult {
  std::string background;  ///< In words.
  bool from_files = false;
  GraphCounts counts;  ///< Vertices and edges; those of one snapshot if the background is generated.
  int teams = 1;       ///< How many trials ran at a time.
  double level = 0;
  std::size_t top = 0;
  double edge_error = 0;

  std::uint32_t null_trials = 0;
  std::vector<RocOutcome> curves;

  SizeSettings sizes;  ///< With the largest size that the background allowed.
  std::vector<SizeOutcome> searches;
};

/// A Monte Carlo study of detection. Trials are spread over teams of ranks, each of which holds a background
/// of its own, and are the phase "solve". With the job's checkpoints, the study resumes.
RocResult run_roc(Job& job, const RocSettings& settings = {});

}  // namespace residua
