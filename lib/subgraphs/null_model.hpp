#pragma once

#include <cstdint>
#include <vector>

#include "graph/graph.hpp"
#include "model/expectation.hpp"

namespace residua {

/// The counts that decide how many sets, and how many patterns of edges, a set is one of.
struct SetShape {
  std::uint64_t size = 0;
  std::uint64_t targets = 0;  ///< Members in the second role.
  std::uint64_t twins = 0;    ///< Vertices of a directed graph that are members in both roles.
};

/// The rate between two groups, and its place among the model's rates.
struct Coupling {
  double rate = 0;
  std::uint64_t entry = 0;  ///< The same for both orders of the groups.
};

/// Zero between groups that the model does not join.
Coupling coupling_between(const Expectation& expectation, std::uint32_t first, std::uint32_t second);

/// What the evidence for a set needs to know of the whole graph and its expectation. The same on every rank.
class NullModel {
 public:
  struct Group {
    double mass = 0;  ///< The sum of its factors.
    /// The chance that edges leaving two of its vertices end at the same vertex, over that vertex's degree.
    double affinity = 0;
    /// The same for vertices of two different groups is taken to be the product of their `cross`.
    double cross = 0;
  };

  /// Collective. `degree` is by owned vertex or longer.
  NullModel(const Graph& graph, const Expectation& expectation, Span<const std::uint32_t> degree);

  [[nodiscard]] GraphKind kind() const { return kind_; }
  [[nodiscard]] const Expectation& expectation() const { return expectation_; }
  [[nodiscard]] const Group& group(std::uint32_t index) const { return groups_[index]; }
  [[nodiscard]] std::uint64_t connected() const { return sources_ + targets_; }

  [[nodiscard]] std::uint64_t edges() const { return edges_; }

  /// The degrees of all the vertices that an edge could lead to: 2m, or m between roles.
  [[nodiscard]] double stubs() const { return stubs_; }

  /// The same with a directed graph's roles merged.
  [[nodiscard]] double merged_stubs() const { return kind_ == GraphKind::directed ? 2 * stubs_ : stubs_; }

  [[nodiscard]] double mean_degree() const {
    return (kind_ == GraphKind::undirected ? stubs_ : 2 * stubs_) / static_cast<double>(connected());
  }

  /// Whether the factors follow the degrees. The model is then judged given the degrees, since a set's own
  /// edges have raised its members' factors.
  [[nodiscard]] bool given_degrees() const { return given_degrees_; }

  /// Minus the log of the chance of an edge with this expectation.
  [[nodiscard]] double surprise(double expected) const;

  /// Whether the shape is that of a subgraph: three members, or two in each role.
  [[nodiscard]] bool admits(const SetShape& shape) const;

  /// The places where a set could have an edge.
  [[nodiscard]] std::uint64_t pairs(const SetShape& shape) const;

  /// Minus the log of a set's prior probability. The prior sums to at most 1 over all admitted sets.
  [[nodiscard]] double naming_cost(const SetShape& shape) const;

  /// The same under a second prior, which first names a class that all the members' degrees reach.
  [[nodiscard]] double naming_cost_by_degree(const SetShape& shape, std::uint32_t least_degree) const;

 private:
  void count_by_degree(const Graph& graph, Span<const std::uint32_t> degree);
  void describe_groups();

  GraphKind kind_;
  const Expectation& expectation_;
  std::vector<Group> groups_;
  std::uint64_t names_;
  std::uint64_t edges_;
  std::uint64_t sources_ = 0;
  std::uint64_t targets_ = 0;
  /// At 2k and 2k + 1: the sources and the targets whose degrees are in class k or above.
  std::vector<std::uint64_t> reaching_;
  std::uint64_t classes_ = 0;  ///< Those that hold a vertex.
  double stubs_ = 0;
  bool given_degrees_ = false;
};

}  // namespace residua
