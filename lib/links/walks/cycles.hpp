#pragma once

#include <cstdint>

#include "core/progress.hpp"
#include "links/walks/upward_links.hpp"

namespace residua::links {

/// The closed walks of three to five steps in an undirected graph. A walk's top is its busiest vertex.
///
/// A link's sums are over the walks between its ends that it closes, so its own weight and its ends' factors
/// are not in them. Nor is a vertex's factor in its sums.
struct Cycles {
  /// The walks of three steps from a vertex to itself.
  struct Triangles {
    double as_top = 0;
    double below_top = 0;
  };

  // By entry of the upward links.
  Buffer<double> triangles;
  /// Over the cycles of four links and the closed walks of five, but for those that take this link from their
  /// top and straight back.
  Buffer<double> longer;

  Buffer<Triangles> at_ends;  ///< By end.
};

/// Collective. Finds each walk once, from its top, over vertices that are less busy: the order of Chiba and
/// Nishizeki, as Kowalik used it for five links. No walk passes through a hub but from a larger one, and no
/// top costs more than a few passes over the links.
Cycles sum_cycles(const Network& network, const TwoSteps& walks, const UpwardLinks& upward,
                  const Progress& progress);

}  // namespace residua::links
