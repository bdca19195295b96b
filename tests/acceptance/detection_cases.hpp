#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "subgraphs/planted_trial.hpp"

namespace residua::test {

/// A kind of graph to draw many of, and what the detector must achieve on them.
struct DetectionCase {
  std::string name;
  int trials = 0;
  /// Collective. Throws InputError if the case needs data that is not there.
  std::function<Trial(const Communicator&, std::uint64_t seed)> draw;

  /// With nothing planted, the largest share of graphs that may raise an alarm. Otherwise the least share of
  /// planted sets that must be found: by a significant set with a Jaccard index of 1/2 or more.
  double share = 0;
  std::size_t worst_rank = 0;  ///< If above 0, a set ranked lower counts as missed.
  double accuracy = 0;         ///< The least mean precision and recall.
};

std::vector<DetectionCase> detection_cases();

}  // namespace residua::test
