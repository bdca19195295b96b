#pragma once

#include <cstdint>
#include <optional>

#include "model/models.hpp"
#include "model/vertex_lottery.hpp"

namespace residua {

/// Draws simple graphs from a fitted model, given what the fit has matched: the edges between every two
/// groups and, if the model matches them, the degrees. Fresh draws from the fitted rates would add the noise
/// of the fit to the model's own, and lose edges wherever rates are not small.
///
/// Edges move by the steps of a reversible Markov chain, and keep their weights. One run leads away from the
/// graph, and each draw is a run of the same length from there. If the graph follows the model, it is then
/// exchangeable with the draws, however slowly the chain mixes (Besag and Clifford, Biometrika 76, 1989).
class NullGraphs {
 public:
  /// Collective. Memory grows with this rank's share of the edges.
  NullGraphs(const Graph& graph, const FittedModel& model, std::uint64_t seed);

  /// Collective. Has the graph's vertices, and depends on the seed and `index` but not on the ranks.
  [[nodiscard]] Graph draw(std::uint64_t index) const;

  struct Edge {
    VertexId source;  ///< The end in the lower group.
    VertexId target;
    double weight;
    std::uint32_t source_group;
    std::uint32_t target_group;
    std::int32_t level;     ///< Of the weight. Edges trade ends only within their groups and level.
    std::uint32_t buckets;  ///< How many parts those edges are dealt into, to be paired off.
  };

 private:
  /// Collective. Returns the share of the moves offered to edges that were made.
  double step(Buffer<Edge>& edges, RandomKey key) const;
  void run(Buffer<Edge>& edges, RandomKey key) const;

  Communicator comm_;
  GraphKind kind_;
  bool weighted_;
  std::uint64_t edge_count_;
  RandomKey key_;
  Buffer<VertexId> declared_;
  std::optional<VertexLottery> lottery_;  ///< Only if degrees are free to change.
  Buffer<Edge> origin_;
  std::uint64_t steps_ = 0;
};

}  // namespace residua
