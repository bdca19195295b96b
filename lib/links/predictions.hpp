#pragma once

#include <cstddef>

#include "links/pairs.hpp"

namespace residua::links {

struct Prediction {
  Pair pair;
  Score score;

  /// Best first. Equal scores go by their ids.
  friend bool operator<(const Prediction& a, const Prediction& b) {
    return a.score.value != b.score.value ? a.score.value > b.score.value : a.pair < b.pair;
  }
};

/// By source, and then best first.
struct BySource {
  bool operator()(const Prediction& a, const Prediction& b) const {
    return a.pair.source != b.pair.source ? a.pair.source < b.pair.source : a < b;
  }
};

/// Of predictions sorted `BySource`, the first `top` of each source, or all for 0.
Buffer<Prediction> first_of_each_source(Span<const Prediction> sorted, std::size_t top);

/// Collective. The predictions whose source has its home on this rank.
Buffer<Prediction> at_sources(const Communicator& comm, const Buffer<Prediction>& predictions);

/// Collective. The `top` best that any rank has of each source, or all for 0, on the source's home and sorted
/// `BySource`.
Buffer<Prediction> best_of_each_source(const Communicator& comm, const Buffer<Prediction>& predictions,
                                       std::size_t top);

}  // namespace residua::links
