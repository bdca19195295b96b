#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "study/roc_background.hpp"
#include "study/roc_plan.hpp"
#include "study/trial_pool.hpp"
#include "subgraphs/statistics/statistic.hpp"

namespace residua {

/// What one arm made of one graph.
struct Sighting {
  double score = -HUGE_VAL;
  bool alarm = false;    ///< Only the default statistic has a threshold of its own.
  double precision = 0;  ///< Of the first set reported.
  double recall = 0;
  /// From 1, of the first set that matches the signal with a Jaccard index of 1/2; 0 for none. The default
  /// statistic's must be significant, and among the best `top`.
  double rank = 0;
};

/// The kinds of trial, for `TrialId::stage`.
enum TrialStage : std::uint32_t { reference_stage, null_stage, signal_stage, size_stage };

/// Reads the sighting at a place in what `TrialRunner::run` returned.
Sighting sighting_at(const TrialPool::Numbers& numbers, std::size_t place);

/// Plants, observes and searches on one team. A trial depends on the seed and its id, but not on its subject,
/// so all arms meet the same graphs.
class TrialRunner {
 public:
  /// Collective on the whole job. First runs the trials from which arms of the L1 norm take their reference.
  TrialRunner(TrialPool& pool, const RocSettings& settings, const RocPlan& plan,
              const Background& background);

  /// Collective on the team. A sighting for each of the plan's arms from `first` up to `last`.
  [[nodiscard]] TrialPool::Numbers run(TrialId id, const std::optional<Plant>& signal, Share arms) const;

 private:
  [[nodiscard]] std::uint64_t seed_of(TrialId id) const;
  [[nodiscard]] Scores reference_scores(TrialId id) const;
  [[nodiscard]] StatisticOptions statistic_options(const Arm& arm, std::uint64_t seed) const;
  [[nodiscard]] Sighting search(std::size_t arm, const Graph& graph, const Expectation& expectation,
                                const std::vector<VertexId>& signal, std::uint64_t seed,
                                bool lasting_ties) const;

  Job& team_;
  const RocSettings& settings_;
  const RocPlan& plan_;
  const Background& background_;
  EigenSolver solve_;
  std::vector<std::vector<Scores>> references_;  ///< By arm.
};

}  // namespace residua
