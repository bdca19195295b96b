#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "subgraphs/detect.hpp"

namespace residua {

/// The same on every rank.
struct StatisticOptions {
  std::string name = "norm";     ///< One of `statistic_names()`.
  std::size_t eigenvectors = 0;  ///< For the statistics that can use any number; 0 chooses.
  double tolerance = 0;          ///< Their relative residual; 0 chooses.
  std::size_t max_size = 1024;   ///< The most members that a set may have.
  bool name_vertices = true;     ///< Without, the sets are left empty.
  std::uint64_t seed = 1;
  Progress progress;
};

/// A score for each of a statistic's candidates, higher for the more anomalous. The L1 norm has a candidate
/// for each eigenvector, and the others have one.
using Scores = std::vector<double>;

/// The same on every rank.
struct Measurement {
  Scores scores;
  std::vector<std::vector<VertexId>> sets;  ///< For each candidate, ascending, with their roles.
};

/// A statistic as one number, and the candidate that gave it.
struct Reading {
  double value = 0;
  std::size_t candidate = 0;
};

/// The statistics of Miller et al. on the residual A - E[A].
std::vector<std::string> statistic_names();

/// The options with every choice made. An unknown name is a SharedError.
StatisticOptions with_defaults(StatisticOptions options);

/// Whether the scores grow in proportion to the weights.
bool scales_with_weights(const std::string& statistic);

/// Collective. An `EigenSolver` that leaves each vertex on its home rank.
Eigenpairs solve_on_hashed_layout(const Graph& graph, const OperatorTerms& terms,
                                  const EigenOptions& options);

/// Collective. The bare statistic, with no p-value. Calls `solve` once.
///
///     const Measurement found = measure_statistic(graph, fit_degree_model(graph), {"chi-squared"});
///     const Reading reading = read_scores(found.scores);  // reading.value, found.sets[reading.candidate]
Measurement measure_statistic(const Graph& graph, const Expectation& expectation,
                              const StatisticOptions& options,
                              const EigenSolver& solve = solve_on_hashed_layout);

/// The highest score. If there are several candidates, and the scores of two or more graphs without an
/// anomaly are given, each score first becomes its standard deviations above their mean. The L1 norm is weak
/// without them.
Reading read_scores(const Scores& scores, const std::vector<Scores>& baseline = {});

}  // namespace residua
