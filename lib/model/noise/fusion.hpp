#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "model/noise/corruption.hpp"

namespace residua {

enum class FusionMethod {
  sum,    ///< A weighted sum of the adjacency matrices.
  bayes,  ///< The posterior probability of each observed pair, with the degree model for its prior.
};

std::vector<std::pair<std::string, FusionMethod>> fusion_choices();

/// The same on every rank. Each list has an item for each observation, one for them all, or none.
struct FusionOptions {
  FusionMethod method = FusionMethod::sum;
  std::vector<double> shares = {};  ///< Of the sum; they are scaled to add up to 1.

  /// How each observation went wrong. One that is not known is taken to miss as many edges as it invents,
  /// and to invent them in proportion to the degrees.
  std::vector<std::optional<Mechanism>> mechanisms = {};
  std::vector<double> errors = {};  ///< If none are given, the observations' disagreement stands for them.
  double least_probability = 0.01;  ///< Pairs with a lower posterior are left out.
  bool keep_confused = false;       ///< Does not look for vertices that the observations take for each other.
};

struct Fusion {
  EdgeList edges;  ///< Weighted and distinct. It declares the vertices of all observations.
  /// The pairs that only one of two observations has, over the edges of both, for all twos together.
  double disagreement = 0;
  std::uint64_t confused_pairs = 0;  ///< Of vertices, as `find_confusions` gives them.
  std::uint64_t moved_ends = 0;      ///< Of edges, from one of such a pair to the other.
};

/// Refuses options that do not suit this many observations, as a SharedError.
void check_fusion(const FusionOptions& options, std::size_t observations);

/// Collective. One graph from independent observations of one kind. An edge that they give to different
/// vertices of a confused pair goes to one of them. Otherwise a pair that none of them has stays absent. In
/// weighted ones, the posterior multiplies the mean of the weights that were seen.
Fusion fuse_graphs(const std::vector<Graph>& observations, const FusionOptions& options);

}  // namespace residua
