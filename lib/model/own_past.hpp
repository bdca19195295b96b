#pragma once

#include <cstdint>
#include <vector>

#include "model/window.hpp"

namespace residua {

/// Collective. The edges of `filtered` that can be news: those with a positive weight that are not habits. A
/// habit is a pair joined in more than half of the window's past; in a weighted graph it counts as news again
/// while it weighs over three times as much as it ever did there.
Graph without_habits(const Graph& filtered, const SlidingWindow& window);

/// A set of vertices in the light of its own past.
struct Standing {
  double edges = 0;        ///< Among its members in a snapshot of the window, on average.
  double usual_edges = 0;  ///< The same in the past; 0 without one.
  /// Whether the set is clearly busier than it was, or its edges clearly heavier. Without a past, any is.
  bool news = true;
  bool fading = false;  ///< Whether the newest snapshot has under half of `edges`.
};

/// Collective. Each set lists its vertices with their roles, ascending, and is the same on every rank.
std::vector<Standing> judge_against_past(const std::vector<std::vector<VertexId>>& sets,
                                         const SlidingWindow& window);

}  // namespace residua
