#pragma once

#include "learning/classifiers/methods.hpp"

// Regression trees. One of depth d is stored whole: a column and a threshold for each of its 2^d - 1 inner
// nodes, level by level, and then a value for each of its 2^d leaves.
namespace residua::learning {

constexpr std::size_t tree_size(std::size_t depth) { return 3 * (std::size_t{1} << depth) - 2; }

/// Adds the value of each point's leaf to `sums`.
void add_tree(const float* tree, std::size_t depth, Points points, std::vector<float>& sums);

/// What some points count for in a tree. The value that fits them best is `sum` over `weight`.
struct Mass {
  float sum = 0;
  float weight = 0;
};

struct TreeShape {
  std::size_t depth;
  float least_weight;  ///< Of a leaf.
  float pull = 0;      ///< The weight with which a node's value counts in those of its children.
};

/// Grows trees on the same points. It splits a column only at the bounds of 64 equal bins, so the best split
/// of a node follows from histograms, and those of a node's larger child from a subtraction.
class TreeGrower {
 public:
  TreeGrower(Points points, TreeShape shape);

  /// Appends the tree that fits these masses, one for each point, by least squares.
  void grow(const std::vector<Mass>& masses, Parameters& trees);

 private:
  using Members = Span<std::uint32_t>;
  using Histograms = std::vector<Mass>;  ///< By bin, and then by column.

  struct Split {
    std::size_t column = 0;
    std::size_t bin = 0;  ///< The last that goes left.
    float gain = 0;
  };

  void count(Members members, const std::vector<Mass>& masses, Histograms& histograms) const;
  [[nodiscard]] Split best_split(const Histograms& histograms, Mass total) const;
  void grow_node(std::size_t node, std::size_t level, float above, Members members,
                 const std::vector<Mass>& masses, Histograms& histograms, float* tree);

  TreeShape shape_;
  Panel<std::uint8_t> bins_;
  Panel<float> tops_;              ///< By column and bin: the greatest value in it.
  std::vector<Histograms> spare_;  ///< By level.
};

}  // namespace residua::learning
