#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "links/scorer.hpp"
#include "links/walks/two_steps.hpp"

namespace residua::links {

/// Positive weights at many ends, which many sources share: a hub's links, or the walks from it.
class LongList {
 public:
  /// Refers to the arrays. The ends ascend, and null weights are all 1.
  LongList(Span<const LocalId> ends, const double* weights);

 private:
  friend class BestEnds;

  [[nodiscard]] double weight(std::size_t entry) const { return weights_ == nullptr ? 1 : weights_[entry]; }
  /// 0 if the list lacks the end.
  [[nodiscard]] double weight_at(LocalId end) const;
  /// What no weight from this place of the order on exceeds.
  [[nodiscard]] double ceiling(std::size_t place) const {
    return ceilings_.empty() ? heaviest_ : ceilings_[place];
  }

  Span<const LocalId> ends_;
  const double* weights_;
  double heaviest_ = 1;
  Buffer<double> by_end_;  ///< Empty unless the list is dense.

  // Once they are needed.
  Buffer<std::uint32_t> order_;  ///< The entries, most promising first, and by id among equals.
  Buffer<double> ceilings_;
};

/// Offers a sink the scores of one source, which are sums at a few ends plus multiples of some long lists.
/// The lists are read from their best entries down, only until nothing further on could be wanted: the
/// threshold algorithm of Fagin, Lotem and Naor. No score that the sink wants is missed.
class BestEnds {
 public:
  struct Multiple {
    LongList* list;
    double value;
  };
  struct Source {
    std::size_t index;    ///< For the sink.
    double strength = 0;  ///< For Jaccard's score.
    double scale = 1;     ///< Turns a sum into any other score.
    double error = 0;
  };

  /// With `jaccard`, a term is the lesser of a value and a weight, not their product, and a score is the sum
  /// over the union. Refers to `walks`.
  BestEnds(const Network& network, const TwoSteps& walks, bool jaccard);

  [[nodiscard]] double term(double value, double weight) const {
    return jaccard_ ? std::min(value, weight) : value * weight;
  }

  /// Leaves `sums` with nothing of use.
  void offer(const Source& source, SparseSums& sums, Span<const Multiple> multiples, SweepSink& sink);

 private:
  struct Offering;

  void put_in_order(LongList& list) const;

  const TwoSteps& walks_;
  bool jaccard_;
  Buffer<double> strengths_;  ///< By end, for Jaccard's score.
};

}  // namespace residua::links
