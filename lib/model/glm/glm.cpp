#include "model/glm/glm.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "model/edge_weights.hpp"
#include "model/glm/glm_regression.hpp"

namespace residua {
namespace {

/// With a rate for each pair of categories, the coefficients depend on the edges only through the strengths,
/// and those of sources and targets separate into two regressions.
struct RoleFit {
  std::vector<Term> terms;
  Regression regression;

  /// The logarithm of a group's sum of exp(x'b), with x in the user's own units.
  [[nodiscard]] double log_sum(std::size_t group) const {
    double sum = regression.log_sums[group];
    for (std::size_t term = 0; term < terms.size(); ++term) {
      sum += regression.coefficients[term] * terms[term].centre / terms[term].scale;
    }
    return sum;
  }

  /// The variance of the sum of `log_sum` over some groups.
  [[nodiscard]] double variance_of_log_sums(const std::vector<std::size_t>& groups) const {
    std::vector<double> slopes(terms.size());
    for (const std::size_t group : groups) {
      for (std::size_t term = 0; term < terms.size(); ++term) {
        slopes[term] +=
            regression.means[group * terms.size() + term] + terms[term].centre / terms[term].scale;
      }
    }
    return regression.variance(slopes);
  }
};

struct GroupPair {
  std::uint32_t first;
  std::uint32_t second;
  double weight;
};

void report_terms(const Design& design, const Regression& regression, const std::string& role,
                  double inflation, ModelSummary& summary) {
  for (std::size_t index = 0; index < design.terms.size(); ++index) {
    const Term& term = design.terms[index];
    if (regression.aliased[index]) {
      summary.dropped.push_back(
          {role + term.name, "constant, or determined by the categories and earlier terms"});
    } else {
      summary.coefficients.push_back({role + term.name, regression.coefficients[index] / term.scale,
                                      std::sqrt(inflation * regression.variance(index)) / term.scale});
    }
  }
  for (const std::string& value : design.edgeless) {
    summary.dropped.push_back({role + value, "its vertices have no edges, and none are expected"});
  }
}

struct DegreeFit {
  /// Pearson's statistic of the strengths, for each vertex that is expected to have edges.
  double dispersion;
  bool holds;  ///< Whether Poisson strengths could vary as much, both in all and at the busiest vertex.
};

/// Collective. Needless offsets cost only a little power, so each test rejects one true model in 20 or fewer.
DegreeFit fit_of_degrees(const Graph& graph, const Buffer<double>& expected, const EdgeWeights& weights) {
  constexpr double kDeviations = 2;
  constexpr double kOdds = 20;
  const double unit = weights.mean * weights.inflation;
  double pearson = 0;
  double variance = 0;
  double vertices = 0;
  double surprise = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (expected[vertex] == 0) continue;
    const double mean = expected[vertex] / unit;
    const double count = graph.strength(vertex) / unit;
    const double square = (count - mean) * (count - mean) / mean;
    pearson += square;
    variance += 2 + 1 / std::max(1.0, mean);
    ++vertices;
    // Half the square bounds the log likelihood ratio, and saves nearly every logarithm.
    if (count > mean && square > 2 * surprise)
      surprise = std::max(surprise, count * std::log(count / mean) - (count - mean));
  }
  pearson = graph.comm.sum(pearson);
  variance = graph.comm.sum(variance);
  vertices = std::max(1.0, graph.comm.sum(vertices));
  surprise = graph.comm.max(surprise);
  return {pearson / vertices,
          pearson <= vertices + kDeviations * std::sqrt(variance) && surprise <= std::log(kOdds * vertices)};
}

/// The pairs with most weight, in the order of their groups.
std::vector<GroupPair> heaviest_pairs(const Adjacency& rates, const std::vector<double>& volumes) {
  std::vector<GroupPair> pairs;
  for (LocalId group = 0; group < rates.rows(); ++group) {
    for (std::uint64_t entry = rates.offsets[group]; entry < rates.offsets[group + 1]; ++entry) {
      const LocalId other = rates.columns[entry];
      const double weight = rates.weights[entry] * volumes[group] * volumes[other];
      if (other >= group) pairs.push_back({group, other, weight});
    }
  }
  // Equal weights differ by rounding, which single precision hides.
  std::stable_sort(pairs.begin(), pairs.end(),
                   [&, total = std::accumulate(volumes.begin(), volumes.end(), 0.0)](const GroupPair& a,
                                                                                     const GroupPair& b) {
                     return static_cast<float>(a.weight / total) > static_cast<float>(b.weight / total);
                   });
  pairs.resize(std::min(pairs.size(), ModelSummary::kMostPairTerms));
  std::sort(pairs.begin(), pairs.end(), [](const GroupPair& a, const GroupPair& b) {
    return pack_entry(a.first, a.second) < pack_entry(b.first, b.second);
  });
  return pairs;
}

Coefficient pair_term(const GroupPair& pair, const std::vector<RoleFit>& roles, const Categories& categories,
                      const EdgeWeights& weights) {
  const std::size_t per_role = roles.front().regression.log_sums.size();
  const std::size_t first = pair.first;
  const std::size_t second = pair.second % per_role;
  const bool two_roles = roles.size() == 2;
  const auto label = [&](std::size_t code) {
    return code < categories.labels.size() ? categories.labels[code] : "(missing)";
  };
  const double edges = pair.weight / weights.mean / (pair.first == pair.second ? 2 : 1);
  const double slopes = two_roles
                            ? roles[0].variance_of_log_sums({first}) + roles[1].variance_of_log_sums({second})
                            : roles[0].variance_of_log_sums({first, second});
  return {
      categories.labels.empty() ? "intercept" : label(first) + (two_roles ? " -> " : " -- ") + label(second),
      std::log(pair.weight) - roles.front().log_sum(first) - roles.back().log_sum(second),
      std::sqrt(weights.inflation * (1 / edges + slopes))};
}

}  // namespace

FittedModel fit_glm(const Graph& graph, const VertexAttributes& attributes,
                    const std::vector<std::size_t>& columns, const Categories& categories,
                    DegreeOffset offset) {
  Groups groups = group_by_category(graph, categories);
  const EdgeWeights weights = edge_weights(graph);
  const std::vector<std::string> role_names = graph.kind == GraphKind::undirected
                                                  ? std::vector<std::string>{""}
                                                  : std::vector<std::string>{"source ", "target "};
  FittedModel fitted;
  Buffer<double> expected(graph.owned(), 0);
  std::vector<RoleFit> roles;
  for (const std::string& role : role_names) {
    Design design = build_design(graph, attributes, columns, groups, !roles.empty());
    Regression regression = regress_strengths(graph.comm, design);
    for (std::size_t row = 0; row < design.vertices.size(); ++row) {
      expected[design.vertices[row]] = regression.expected[row] * weights.mean;
    }
    release(regression.expected);
    report_terms(design, regression, role, weights.inflation, fitted.summary);
    roles.push_back({std::move(design.terms), std::move(regression)});
  }
  const DegreeFit degrees = fit_of_degrees(graph, expected, weights);
  fitted.summary.dispersion = degrees.dispersion;
  fitted.summary.matches_degrees =
      offset == DegreeOffset::always || (offset == DegreeOffset::if_needed && !degrees.holds);
  if (fitted.summary.matches_degrees) {
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) expected[vertex] = graph.strength(vertex);
  }

  const std::vector<double> volumes = sum_by_group(graph.comm, groups, expected);
  fitted.expectation = match_group_weights(graph, std::move(expected), std::move(groups));
  for (const GroupPair& pair : heaviest_pairs(fitted.expectation.coupling, volumes)) {
    fitted.summary.pair_terms.push_back(pair_term(pair, roles, categories, weights));
  }
  return fitted;
}

}  // namespace residua
