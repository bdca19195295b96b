#pragma once

#include <cstddef>
#include <optional>
#include <vector>

#include "links/walks/best_ends.hpp"
#include "links/walks/hubs.hpp"

namespace residua::links {

/// Sums over the walks from one source, in the time it takes to follow them. A vertex that they have reached
/// is passed to the ranks that own its neighbours, which take the next step over their own links. Short walks
/// stop at the largest hubs, from where they are summed once for all sources. All of it is collective.
class Spreading {
 public:
  /// For walks of 1 to `length` steps. Refers to `network`.
  Spreading(const Network& network, Damping damping, std::size_t length);

  /// Whether these sources, which all ranks name alike, have so few walks that this beats matrix products.
  [[nodiscard]] bool suits(Span<const VertexId> sources) const;

  /// As `Scorer::sweep`. Each sum is multiplied by the damping's constant, and has this error.
  void sweep(Span<const VertexId> sources, double error, SweepSink& sink);

 private:
  /// The walks from a hub, of up to some length.
  struct Onward {
    Buffer<LocalId> ends;
    Buffer<double> sums;
    std::optional<LongList> list;
  };

  void sum_walks(VertexId source, std::size_t length, LocalId hub_ends);
  void sum_up_to_hubs(VertexId source);
  void sum_from_hub(std::size_t place);

  const Network& network_;
  Damping damping_;
  std::size_t length_;
  TwoSteps walks_;
  Hubs hubs_;
  BestEnds best_;
  Buffer<double> counts_;  ///< By owned vertex: how many walks start there, each followed as far as a hub.
  SparseSums sums_;
  SparseSums front_;
  Buffer<TwoSteps::Step> steps_;

  // By hub, and then by the steps that are left.
  std::vector<double> stopped_;  ///< The source's walks, damped at the hub.
  std::vector<Onward> onward_;
};

}  // namespace residua::links
