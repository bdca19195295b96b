#pragma once

#include <cstdint>

#include "graph/halo.hpp"
#include "model/expectation.hpp"

namespace residua {

/// What to expect between any two vertices of a weighted graph that a rank knows, by local id.
class PairRates {
 public:
  /// Collective. Refers to `pattern`, the expectation of the graph without its weights.
  PairRates(const Graph& graph, const Halo& halo, const Expectation& pattern);

  /// Under the pattern's model. It exceeds 1 between hubs.
  [[nodiscard]] double edges(LocalId first, LocalId second) const {
    return factor_[first] * factor_[second] * rate(first, second);
  }

  /// How many usual weights the pair would have if weights were sums of rows drawn at random. Only edges to
  /// ordinary vertices count towards it, so heavy edges among hubs do not explain themselves.
  [[nodiscard]] double rows(LocalId first, LocalId second) const {
    return edges(first, second) * (heaviness_[first] * heaviness_[second]);
  }

  /// The mean weight between ordinary vertices: those of at most the typical degree at an edge's end in their
  /// group. It is 0 if no edge joins two, and then `rows` must not be asked for.
  [[nodiscard]] double usual_weight() const { return usual_weight_; }

 private:
  [[nodiscard]] double rate(LocalId first, LocalId second) const;
  void weigh_vertices(const Graph& graph, const Halo& halo);

  const Expectation& pattern_;
  Buffer<double> factor_;
  Buffer<std::uint32_t> group_;
  Buffer<double> heaviness_;
  double only_rate_;
  double usual_weight_ = 0;
};

}  // namespace residua
