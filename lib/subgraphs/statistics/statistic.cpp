#include "subgraphs/statistics/statistic.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "core/error.hpp"
#include "linalg/sparse_matrix.hpp"
#include "model/residual.hpp"
#include "subgraphs/statistics/statistic_chi_squared.hpp"
#include "subgraphs/statistics/statistic_sparse_pca.hpp"

namespace residua {
namespace {

/// Keeps a score that never varied in the baseline from dividing by zero.
constexpr double kLeastDeviation = 1e-6;

std::vector<VertexId> name_from(const Spectrum& spectrum, const Buffer<double>& vector) {
  if (!spectrum.options.name_vertices) return {};
  return near_the_peak(spectrum.graph, vector, spectrum.options.max_size);
}

Measurement measure_norm(const Spectrum& spectrum) {
  return {{spectrum.pairs.values[0]}, {name_from(spectrum, spectrum.vector(0))}};
}

/// An eigenvector scores how far its L1 norm falls short of a constant vector's, as a share of that.
Measurement measure_l1(const Spectrum& spectrum) {
  const Communicator& comm = spectrum.graph.comm;
  const double flat = std::sqrt(static_cast<double>(comm.sum<std::uint64_t>(spectrum.graph.owned())));
  Measurement result{Scores(spectrum.options.eigenvectors), {}};
  result.sets.resize(result.scores.size());
  const std::vector<double>& values = spectrum.pairs.values;
  for (std::size_t index = 0; index < values.size() && values[index] > 0; ++index) {
    const Buffer<double> vector = spectrum.vector(index);
    double norm = 0;
    for (const double entry : vector) norm += std::abs(entry);
    result.scores[index] = 1 - comm.sum(norm) / flat;
    result.sets[index] = name_from(spectrum, vector);
  }
  return result;
}

struct Statistic {
  std::string_view name;
  Measurement (*measure)(const Spectrum&);
  std::size_t eigenvectors;
  bool any_count;  ///< Whether the user may ask for another number of them.
  double tolerance;
  Scaling scaling;
  bool scales_with_weights;
};

// Sparse PCA only starts from its eigenvectors, and those of the scaled residual show smaller sets.
constexpr std::array kStatistics = {
    Statistic{"norm", measure_norm, 1, false, 1e-3, Scaling::none, true},
    Statistic{"chi-squared", measure_chi_squared, 2, false, 1e-4, Scaling::none, false},
    Statistic{"l1", measure_l1, 32, true, 1e-3, Scaling::none, false},
    Statistic{"sparse-pca", measure_sparse_pca, 16, true, 1e-2, Scaling::degree, true},
};

const Statistic& statistic_named(const std::string& name) {
  const auto* found = std::find_if(kStatistics.begin(), kStatistics.end(),
                                   [&](const Statistic& each) { return each.name == name; });
  require_input(found != kStatistics.end(),
                "there is no statistic \"" + name + "\"; see --help for the choices");
  return *found;
}

double standardized(double score, std::size_t candidate, const std::vector<Scores>& baseline) {
  const auto count = static_cast<double>(baseline.size());
  double mean = 0;
  for (const Scores& scores : baseline) mean += scores[candidate] / count;
  double variance = 0;
  for (const Scores& scores : baseline) variance += std::pow(scores[candidate] - mean, 2) / (count - 1);
  return (score - mean) / std::max(std::sqrt(variance), kLeastDeviation);
}

}  // namespace

std::vector<std::string> statistic_names() {
  std::vector<std::string> names;
  for (const Statistic& statistic : kStatistics) names.emplace_back(statistic.name);
  return names;
}

StatisticOptions with_defaults(StatisticOptions options) {
  const Statistic& statistic = statistic_named(options.name);
  if (options.eigenvectors == 0 || !statistic.any_count) options.eigenvectors = statistic.eigenvectors;
  if (options.tolerance == 0) options.tolerance = statistic.tolerance;
  return options;
}

bool scales_with_weights(const std::string& statistic) {
  return statistic_named(statistic).scales_with_weights;
}

Eigenpairs solve_on_hashed_layout(const Graph& graph, const OperatorTerms& terms,
                                  const EigenOptions& options) {
  return largest_eigenpairs(SparseMatrix(distribute(graph, grid_for(graph.comm.size()))), terms, options);
}

Measurement measure_statistic(const Graph& graph, const Expectation& expectation,
                              const StatisticOptions& options, const EigenSolver& solve) {
  const Statistic& statistic = statistic_named(options.name);
  const StatisticOptions chosen = with_defaults(options);
  require_input(graph.counts.edges > 0, "the graph has no edges, so it has no statistic");
  EigenOptions request;
  request.count = chosen.eigenvectors;
  request.tolerance = chosen.tolerance;
  request.seed = chosen.seed;
  request.progress = chosen.progress;
  return statistic.measure({graph, expectation, chosen,
                            solve(graph, residual_terms(graph, expectation, statistic.scaling), request)});
}

Reading read_scores(const Scores& scores, const std::vector<Scores>& baseline) {
  const bool standardize = scores.size() > 1 && baseline.size() > 1;
  Reading best{-HUGE_VAL, 0};
  for (std::size_t candidate = 0; candidate < scores.size(); ++candidate) {
    const double value =
        standardize ? standardized(scores[candidate], candidate, baseline) : scores[candidate];
    if (value > best.value) best = {value, candidate};
  }
  return best;
}

}  // namespace residua
