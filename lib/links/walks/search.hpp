#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <vector>

#include "links/network.hpp"

namespace residua::links {

/// Breadth-first searches from several sources at once, one for each bit of a word.
class Search {
 public:
  static constexpr std::size_t kLanes = 64;

  /// Refers to `network`.
  explicit Search(const Network& network) : network_(network) {}

  /// Collective. Takes starts as `SourceScorer::solve` does. One pass over the links for each level.
  void run(Span<const Pair> starts);

  /// The links on a shortest path from a lane's source to an owned vertex, if there is one.
  [[nodiscard]] std::optional<std::uint64_t> distance(std::size_t lane, LocalId vertex) const;

  /// Collective. On every rank, a shortest path from the source of each start to its target, without the link
  /// between them; empty if there is none. Of several, it takes the one with the lowest ids from the target
  /// back.
  std::vector<std::vector<VertexId>> shortest_paths(Span<const Pair> starts);

 private:
  using Words = Buffer<std::uint64_t>;

  void record(std::uint64_t level, const Words& reached);
  [[nodiscard]] VertexId step_back(std::size_t lane, VertexId id) const;

  const Network& network_;
  Words seen_;
  std::vector<Words> distance_bits_;  ///< Bit b of each lane's distance is in the word of array b.
};

}  // namespace residua::links
