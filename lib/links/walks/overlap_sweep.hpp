#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "links/walks/best_ends.hpp"

namespace residua::links {

/// The sums over common neighbours from a source to all vertices. It follows only the walks that could make a
/// score that the sink wants:
///
/// - Where either end may offer a pair, walks end only at vertices with as many links as the source, or more.
/// - The longest steps are put off while together they weigh well under what the sink wants. They then only
///   add to the few sums that have a chance, as in the prefix filter of Bayardo, Ma and Srikant.
/// - A step that is far longer than all the rest is read from its best end down.
class OverlapSweep {
 public:
  /// Collective. `factors` is by owned vertex, and `jaccard` as for `BestEnds`. Refers to `network`.
  OverlapSweep(const Network& network, Buffer<double> factors, bool jaccard);

  /// As `Scorer::sweep`.
  void sweep(Span<const VertexId> sources, SweepSink& sink);

 private:
  struct Step : TwoSteps::Step {
    double most;  ///< That it adds to any sum.
  };

  [[nodiscard]] LocalId ends_with(double links) const;
  [[nodiscard]] std::uint64_t first_entry_from(const Step& step, LocalId end) const;
  void order_steps(Share row);
  void add(const Step& step, LocalId ends);
  bool add_promising(VertexId source, LocalId ends, double least);
  void finish_sums(VertexId source, Span<const Step> put_off, LocalId ends, double least);
  std::vector<BestEnds::Multiple> add_all_but_longest();

  const Network& network_;
  bool jaccard_;
  TwoSteps walks_;
  BestEnds best_;
  Buffer<double> sizes_;                 ///< By owned vertex: strengths for Jaccard, else degrees.
  Buffer<double> heaviest_;              ///< By local id, in a weighted graph: its heaviest link.
  std::vector<LocalId> ends_by_degree_;  ///< How many have at least so many links.
  std::unordered_map<std::uint64_t, LongList> lists_;  ///< By the first entry of a step.

  // Of all the sources of a sweep.
  Buffer<TwoSteps::Step> all_steps_;
  Buffer<LocalId> inner_;

  // Of one.
  std::vector<Step> steps_;  ///< Shortest first.
  SparseSums sums_;
  std::vector<LocalId> hopeful_;
};

}  // namespace residua::links
