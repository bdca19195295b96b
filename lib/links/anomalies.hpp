#pragma once

#include <cstdint>

#include "links/scorer.hpp"

namespace residua::links {

/// A link, or a group with its id as the source and its number of scored pairs as the target.
struct Anomaly {
  Pair pair;
  Score score;
  /// The share of the comparable links, itself included, that score no higher.
  double p_value;

  /// Least likely first. Of equal scores, the rarer among its like comes first.
  friend bool operator<(const Anomaly& a, const Anomaly& b) {
    if (a.score.value != b.score.value) return a.score.value < b.score.value;
    return a.p_value != b.p_value ? a.p_value < b.p_value : a.pair < b.pair;
  }
};

/// This rank's share of a ranking. Both lists are sorted.
struct Anomalies {
  Buffer<Anomaly> ranked;
  /// Links with an end that has no other, or whose score is undefined; groups that have only such links.
  Pairs apart;
};

/// Collective. Ranks this rank's share of some distinct links. `known` is the network that the scorer was
/// made from, before any modifier. Links are comparable if the products of their ends' degrees lie in the
/// same octave, where octaves are merged until each class has enough links. A link that `known` has and keeps
/// is compared with others like it.
Anomalies rank_links(Scorer& scorer, const Network& known, Pairs links, OwnLink own);

/// Collective. The scores that `rank_links` would give; undefined for a link that it would set apart.
Scores score_known_links(Scorer& scorer, const Network& known, const Pairs& links, OwnLink own);

/// One link of a group.
struct GroupLink {
  VertexId source;  ///< The group.
  Pair link;
};

/// Collective. Ranks groups by the mean score of their links, which must be distinct within a group and all
/// on one rank. Groups are comparable if their numbers of links are.
Anomalies rank_groups(Scorer& scorer, const Network& known, const Buffer<GroupLink>& links, OwnLink own);

}  // namespace residua::links
