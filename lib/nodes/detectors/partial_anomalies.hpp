#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "linalg/dense/rows.hpp"
#include "nodes/aggregator.hpp"

namespace residua::nodes {

/// Features with at most three values each.
struct Levels {
  static constexpr std::size_t kMost = 3;
  static constexpr std::uint8_t kUsual = 1;  ///< Time grows with the values that are not.

  Panel<std::uint8_t> values;
  double log_chance = 0;  ///< Of any vertex's values, if each is uniform among those that its column has.
};

/// The mean-field posterior of Bojchevski and Guennemann's model. A vertex has a cluster, and a state that
/// says whether its edges and its features are good. Good ones follow a degree-corrected block model and the
/// cluster's frequencies, and bad ones are uniform.
class PartialAnomalies {
 public:
  static constexpr std::size_t kStates = 4;
  /// A state is a sum of these.
  static constexpr std::size_t kBadEdges = 1;
  static constexpr std::size_t kBadFeatures = 2;

  /// Refers to the graph, which is unweighted, and its aggregator. `start` has each owned vertex's likely
  /// cluster.
  PartialAnomalies(const Graph& graph, Aggregator& neighbours, const Levels& levels,
                   Span<const std::uint32_t> start, std::size_t cluster_count);

  /// Collective. Fits the parameters to the posterior, and returns the expected log likelihood.
  double maximise();
  /// Collective. That of the posterior. With the above, it makes the evidence's lower bound.
  [[nodiscard]] double entropy() const;

  /// These move every vertex at once to its best posterior under the latest fit, or a share of the way.
  /// The first ignores the features and leaves the states, which fits a plain block model.
  void expect_by_edges(double share);
  void expect(double share);

  // By owned vertex.
  Precise clusters;
  Precise states;
  /// Against the good state, from the latest `expect`.
  [[nodiscard]] Buffer<double> log_odds() const;

 private:
  /// The logs of how much likelier these are if bad than if good.
  struct Faults {
    double edges;
    double features;
  };

  [[nodiscard]] double chance_good(std::size_t vertex, std::size_t fault) const;
  double fit_edges();
  double fit_features();
  double fit_priors();
  void edge_likelihoods(LocalId vertex, std::vector<double>& by_cluster) const;
  [[nodiscard]] double bad_edge_likelihood(LocalId vertex) const;
  void feature_likelihoods(LocalId vertex, std::vector<double>& by_cluster) const;

  const Graph& graph_;
  Aggregator& neighbours_;
  std::size_t columns_;
  double log_chance_;
  Adjacency unusual_;  ///< A vertex's levels that are not the usual one, numbered through all columns.

  Buffer<Faults> faults_;
  Buffer<double> degree_terms_;  ///< The degree times its logarithm.
  Buffer<double> good_degree_terms_;
  Precise good_neighbours_;      ///< How many a vertex has in each cluster.
  Buffer<double> good_degrees_;  ///< Their total.
  Precise neighbour_logs_;       ///< The sum over them of the logarithms of their good degrees.
  std::vector<double> volumes_;  ///< The good degrees of each cluster's good vertices.
  std::vector<double> rates_;    ///< Between two clusters, for each pair of good degrees.
  std::vector<double> log_rates_;
  double good_vertices_ = 0;
  double bad_volume_ = 0;
  double mixed_rate_ = 0;  ///< Between a good vertex and each degree of a bad one.
  double bad_rate_ = 0;    ///< For each pair of degrees of bad vertices.
  double log_mixed_rate_ = 0;
  double log_bad_rate_ = 0;
  std::vector<double> usual_logs_;    ///< By cluster, the log chance that all levels are usual.
  std::vector<double> unusual_logs_;  ///< What another level adds, by column, level and cluster.
  std::vector<double> log_priors_;    ///< Of the clusters, and then of the states.
};

}  // namespace residua::nodes
