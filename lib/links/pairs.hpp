#pragma once

#include <cstdint>
#include <limits>
#include <tuple>

#include "core/buffer.hpp"
#include "graph/graph.hpp"

namespace residua::links {

/// Two vertices, with their roles: a link of a directed or bipartite graph has `kTargetBit` in its target.
struct Pair {
  VertexId source;
  VertexId target;

  [[nodiscard]] Pair reversed() const { return {target, source}; }
  /// The one spelling of a pair whose order means nothing.
  [[nodiscard]] Pair ascending() const { return source <= target ? *this : reversed(); }

  friend bool operator==(Pair a, Pair b) { return a.source == b.source && a.target == b.target; }
  friend bool operator<(Pair a, Pair b) {
    return std::tie(a.source, a.target) < std::tie(b.source, b.target);
  }
};

/// One rank's share of some pairs. Any pair may be on any rank.
using Pairs = Buffer<Pair>;

/// Those for whose index `keep` holds.
template <class Keep>
Pairs select_pairs(const Pairs& pairs, const Keep& keep) {
  Pairs kept;
  kept.reserve(pairs.size());
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (keep(pair)) kept.push_back(pairs[pair]);
  }
  return kept;
}

/// A higher value means a likelier link; NaN means that the score is not defined.
struct Score {
  double value;
  double error;  ///< A bound, or a standard error where the method samples; 0 if the value is exact.
};

using Scores = Buffer<Score>;

inline constexpr double kInfinity = std::numeric_limits<double>::infinity();
inline constexpr double kUndefined = std::numeric_limits<double>::quiet_NaN();

/// Which pairs of a directed or bipartite graph are asked about.
enum class Sides {
  across,   ///< A source and a target: the pairs that could be links.
  sources,  ///< Two sources, by the targets they share.
  targets,  ///< Two targets, by the sources they share.
};

/// Gives the ends of a pair their roles.
struct PairRoles {
  PairRoles(GraphKind kind, Sides sides);

  [[nodiscard]] Pair pair(VertexId first, VertexId second) const { return {first | source, second | target}; }
  /// Whether (x, y) and (y, x) are the same pair.
  [[nodiscard]] bool unordered() const { return source == target; }

  VertexId source;
  VertexId target;
};

/// The value to so many significant digits. Sums that differ only by the order of their terms, and so by the
/// rank count or the numbering of the vertices, become equal and tie.
double settled(double value, int digits = 12);

/// An approximate score keeps fewer digits, so that what its error cannot tell apart mostly ties. Its error
/// then includes that rounding.
Score settled(Score score);

/// A word that orders numbers as they are ordered, with NaN lowest.
std::uint64_t exact_order_key(double value);

/// The same for a score, once it is settled.
inline std::uint64_t order_key(Score score) { return exact_order_key(settled(score).value); }

/// The links of the graph, each on one rank.
Pairs links_of(const Graph& graph);

}  // namespace residua::links
