#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include "links/network.hpp"
#include "links/options.hpp"

namespace residua::links {

/// What scores are computed from.
struct Evidence {
  SharedNetwork network;
  /// This rank's share of the rows behind it, without loops, if the method or a modifier needs their times.
  /// A row's `time` is its age in whole steps: 0 in the latest.
  std::shared_ptr<const EdgeList> rows = nullptr;

  [[nodiscard]] Evidence on(SharedNetwork other) const { return {std::move(other), rows}; }
};

/// Whether a pair that is a link may support itself.
enum class OwnLink { kept, left_out };

/// Takes the scores of a sweep, on the rank that owns each target.
class SweepSink {
 public:
  virtual ~SweepSink() = default;

  /// Scores below this need not be offered for the source with this index.
  [[nodiscard]] virtual double least(std::size_t /*source*/) const { return -kInfinity; }

  /// Whether this score, or a lower one, could be of use with this target or one with a higher id.
  [[nodiscard]] virtual bool wants(std::size_t /*source*/, VertexId /*target*/, Score /*score*/) const {
    return true;
  }

  /// Whether a pair whose order means nothing may be offered from just one of its ends, either one.
  [[nodiscard]] virtual bool takes_either_way() const { return false; }

  /// Returns false if nothing lower, or equal with a higher target id, is wanted for this source.
  virtual bool take(std::size_t source, VertexId target, Score score) = 0;
};

/// One way of scoring pairs on one network. All but the accessors are collective.
class Scorer {
 public:
  explicit Scorer(SharedNetwork network) : network_(std::move(network)) {}
  virtual ~Scorer() = default;

  /// A `settled` score for each of this rank's pairs. The ends differ, and may be absent from the network.
  Scores score(const Pairs& pairs, OwnLink own);

  /// Offers the sink the score of each source, which all ranks name alike, with every vertex that it is
  /// related to. That includes its neighbours, and may include itself. In a directed graph the targets have
  /// their role. By default it scores every such pair.
  virtual void sweep(Span<const VertexId> sources, SweepSink& sink);

  /// By owned vertex, what none of its scores with the vertices that it is not linked to exceeds.
  virtual Buffer<double> bounds();

  /// The score of two vertices that nothing relates.
  [[nodiscard]] virtual double unrelated() const { return 0; }

  /// Whether the ends of an unordered pair may change places.
  [[nodiscard]] virtual bool symmetric() const { return true; }

  /// Whether its sweeps save work for a sink that `takes_either_way`.
  [[nodiscard]] virtual bool sweeps_one_way() const { return false; }

  /// The vectors that it has multiplied by the adjacency matrix.
  [[nodiscard]] virtual std::uint64_t products() const { return 0; }

  [[nodiscard]] const Network& network() const { return *network_; }
  [[nodiscard]] const SharedNetwork& shared_network() const { return network_; }
  [[nodiscard]] const Communicator& comm() const { return network_->comm(); }

 protected:
  virtual Scores compute(const Pairs& pairs, OwnLink own) = 0;

  /// A sweep that scores, one by one, the pairs that a sweep of `candidates` offers.
  void sweep_candidates(Scorer& candidates, Span<const VertexId> sources, SweepSink& sink);

  /// Whether a sweep has this owned vertex among its targets.
  [[nodiscard]] bool is_swept(LocalId vertex) const {
    return network().degree(vertex) > 0 && (!network().directed() || is_target(network().id(vertex)));
  }

 private:
  struct Offers;
  void offer(const Offers& offers, SweepSink& sink);

  SharedNetwork network_;
};

/// Collective. Scores pairs as links. Those whose order means nothing get the better of their two directions.
Scores score_as_links(Scorer& scorer, const Pairs& pairs, OwnLink own);

/// A scorer that finds the scores of a few sources with all vertices at once.
class SourceScorer : public Scorer {
 public:
  /// Takes up to `lanes` sources at once.
  SourceScorer(SharedNetwork network, std::size_t lanes, const Progress& progress)
      : Scorer(std::move(network)), lanes_(lanes), progress_(progress) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override;

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override;

  /// Starts from the source of each, which all ranks name alike, without the link to its target. A start that
  /// leaves nothing out has the target `kNoVertex`.
  virtual void solve(Span<const Pair> starts) = 0;

  /// The score of a start of the last `solve` with an owned vertex that has links.
  [[nodiscard]] virtual Score at(std::size_t lane, LocalId target) const = 0;

  /// Offers the scores of the last `solve`, whose lanes are the sources from `first` on.
  virtual void offer_lanes(std::size_t first, std::size_t count, SweepSink& sink) const;

 private:
  std::size_t lanes_;
  Progress progress_;
};

}  // namespace residua::links
