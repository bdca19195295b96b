#pragma once

#include <cstddef>
#include <vector>

#include "subgraphs/search/patch.hpp"

namespace residua {

/// Members of a patch in an order whose every prefix is a set worth scoring.
using Order = std::vector<Member>;

/// The reverse of the order in which `members` go when the one that adds the least evidence goes first. Costs
/// the square of their number.
Order peel(const NullModel& model, const Patch& patch, Order members);

/// Extends `members` to at most `size`, each time with the neighbour that adds the most evidence.
Order grow(const NullModel& model, const Patch& patch, Order members, std::size_t size);

/// The same members, each next one having the most edges to those before it, so that clusters come one by
/// one.
Order by_cluster(const Patch& patch, Order members);

/// Where to cut an order in two so that the fewest edges cross for the sides' volumes, with at least three
/// members on each side; 0 if it is too short.
std::size_t weakest_cut(const Patch& patch, const Order& order);

/// The vertices outside `members` that promise the most evidence, at most `count` and best first, judged by
/// their degrees alone since their rows may not be here yet. Only edges of `level` or more count.
std::vector<Slot> frontier(SearchSpace& space, Span<const Slot> members, std::uint32_t level,
                           std::size_t count);

}  // namespace residua
