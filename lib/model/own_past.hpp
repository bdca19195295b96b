#pragma once

#include <cstdint>
#include <vector>

#include "model/window.hpp"

namespace residua {

/// Collective. The edges of `filtered` that can be news: those with a positive weight that are not habits. A
/// habit is a pair joined in more than half of the window's past; in a weighted graph it counts as news again
/// while it weighs over three times as much as it ever did there.
Graph without_habits(const Graph& filtered, const SlidingWindow& window);

/// Collective. Makes an expectation that matches an unweighted graph's degrees match those of the graph and
/// the window's past together, at the graph's own volume. The past counts at most three times as much as the
/// graph, so a vertex that is new or newly busy keeps a quarter of its degree.
void lean_on_past(Expectation& expectation, const Graph& graph, const SlidingWindow& window);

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
