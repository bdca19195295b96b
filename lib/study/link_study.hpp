#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "links/evaluation.hpp"
#include "pipeline/links/link_learning.hpp"

namespace residua {

/// A method with its settings, under the name that results give it.
struct Predictor {
  std::string label;
  links::ScoreOptions options;

  // In place of the method, a saved model, or one that is learned from the earlier period alone.
  std::string learned = {};
  std::optional<LinkLearningSettings> learning = {};
};

struct LinkStudySettings {
  /// If there are none, the quick methods that have a meaning on the graph, with `common` as their options.
  std::vector<Predictor> predictors;
  links::ScoreOptions common;

  PeriodSettings periods;
  /// Without `since`, the share that is predicted: the latest rows, or where there are no times random links.
  double holdout = 0.3;
  std::uint32_t core = 3;  ///< The neighbours that a vertex needs in each period.
  std::uint64_t most_pairs = 4'000'000;
  std::vector<std::string> learned;  ///< Saved models, which are judged after the predictors.
};

struct PredictorResult {
  std::string label;
  links::Evaluation evaluation;           ///< Without its chances.
  double seconds = 0;                     ///< For scoring the candidates.
  std::vector<links::Overlaps> overlaps;  ///< With each predictor.
};

/// The graph of all rows up to some time.
struct SkewPoint {
  std::string time;  ///< The start of its last snapshot; empty without times.
  std::uint64_t vertices = 0;
  double possible = 0;
  std::uint64_t links = 0;
};

/// The same on every rank.
struct LinkStudy {
  std::string since;  ///< Empty if links were held out at random.
  std::uint64_t earlier_links = 0;
  std::uint64_t core = 0;
  std::uint64_t new_links = 0;
  double candidates = 0;
  bool sampled = false;          ///< Whether the candidates that do not link were.
  std::uint64_t near_links = 0;  ///< New links whose ends were within four links of each other.
  double near_others = 0;        ///< Other such candidates.
  std::vector<PredictorResult> predictors;
  std::vector<SkewPoint> skew;

  [[nodiscard]] double random_precision() const { return static_cast<double>(new_links) / candidates; }
};

/// Scores the unlinked pairs of an earlier graph's core by each predictor, and judges them by the later
/// links.
LinkStudy run_link_study(Job& job, InputRows rows, const LinkStudySettings& settings = {});

}  // namespace residua
