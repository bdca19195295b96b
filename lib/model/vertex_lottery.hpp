#pragma once

#include <cstdint>
#include <vector>

#include "model/expectation.hpp"

namespace residua {

/// Draws vertices of a group in proportion to their factors, with the same result on any number of ranks.
class VertexLottery {
 public:
  struct Ticket {
    std::uint64_t group;
    std::uint64_t number;
  };

  /// Collective. Memory grows with the owned vertices, and with groups times ranks.
  VertexLottery(const Graph& graph, const Expectation& model);

  /// The group must have a vertex with a positive factor.
  [[nodiscard]] Ticket draw(std::uint32_t group, RandomStream& random) const;

  /// Collective. The vertex that holds each ticket.
  [[nodiscard]] Buffer<VertexId> holders(const Buffer<Ticket>& tickets) const;

 private:
  /// Where each rank's tickets of a group start, and where the last rank's end.
  [[nodiscard]] Span<const std::uint64_t> rank_starts(std::uint64_t group) const;

  Communicator comm_;
  std::vector<std::uint64_t> rank_starts_;
  std::vector<std::size_t> group_starts_;  ///< Into the next two.
  Buffer<VertexId> ids_;
  Buffer<std::uint64_t> ends_;  ///< Of each vertex's tickets, counted from this rank's first in the group.
};

}  // namespace residua
