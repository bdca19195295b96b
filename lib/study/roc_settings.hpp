#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "graph/generate/generate.hpp"
#include "model/models.hpp"
#include "model/noise/fusion.hpp"
#include "pipeline/statistics.hpp"
#include "pipeline/time/time_settings.hpp"

namespace residua {

/// Stands among the mechanisms for the true graph.
inline constexpr const char* kNoMechanism = "none";

/// The search for the smallest set that a detector recovers.
struct SizeSettings {
  double density = 0.85;
  std::uint32_t plantings = 10;
  double recovery = 0.9;  ///< The share of them that must be recovered.
  std::uint32_t largest = 512;
};

/// A study tries every combination of its signals, observations, models and statistics. The defaults are the
/// case of Miller et al.: 12 vertices at 85% in an R-MAT graph of 1,024 with mean degree 10.
struct RocSettings {
  /// The background is the files if any are named, and otherwise drawn anew for each trial. The generator's
  /// `plants` are the signals, one at a time, and its `profile` is theirs in either case.
  GraphFiles files;
  GeneratorOptions generator;

  /// With times, a trial is one window: all the generator's snapshots, or a random stretch of the files'.
  SnapshotSettings snapshots;
  std::string filter = "flat";
  std::uint32_t window = 0;

  /// Each is `kNoMechanism`, a mechanism, or several with + between, which each of `fusions` then fuses.
  std::vector<std::string> observations = {kNoMechanism};
  CorruptionOptions corruption;
  std::vector<std::string> fusions = {"sum"};
  std::vector<double> shares;

  /// Of several models, each takes from `model` the columns that it can use.
  std::vector<std::string> models = {"auto"};
  ModelOptions model;

  std::vector<std::string> statistics = {kDefaultStatistic};
  std::vector<std::string> baselines = {"peeling", "fraudar", "max-truss"};
  DetectOptions search;
  std::size_t top = 10;              ///< A set is recovered only among this many best; 0 for all.
  std::uint32_t null_samples = 100;  ///< Graphs from which the L1 norm takes its means and deviations.

  /// Half of them with a signal. 0 chooses 1,000, or 40 in a background from files.
  std::uint32_t trials = 0;
  std::uint32_t ranks_per_trial = 0;  ///< 0 chooses by the size of the graph.

  bool smallest = false;
  SizeSettings sizes;
};

/// Whether the study searches one background for the smallest set, in place of drawing curves.
inline bool searches_sizes(const RocSettings& settings) {
  return settings.smallest || (!settings.files.paths.empty() && settings.generator.plants.empty());
}

}  // namespace residua
