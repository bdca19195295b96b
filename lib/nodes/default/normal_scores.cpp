#include "nodes/default/normal_scores.hpp"

#include <algorithm>
#include <boost/math/special_functions/erf.hpp>
#include <cmath>

#include "nodes/default/tail.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kSampleSize = 1 << 13;

/// Knots are at the sample's quantiles for scores this far apart, out to so many on each side.
constexpr double kKnotSpacing = 0.125;
constexpr int kKnotsPerSide = 30;

/// The indicator of a rarer label is left at 0. Among thousands, the few labels with indicators would stand
/// out.
constexpr double kLeastLabelShare = 0.02;

/// A z-score up to this is taken as it is.
constexpr double kOrdinaryZScore = 2;

double normal_quantile(double share) { return -std::sqrt(2.0) * boost::math::erfc_inv(2 * share); }

/// Collective.
Curve number_curve(const Graph& graph, const Feature& feature, const MatrixColumn& column) {
  const std::vector<double> sample = sorted_sample(graph, feature.values, kSampleSize);
  std::vector<double> knots = {feature.least};
  for (int step = -kKnotsPerSide; step <= kKnotsPerSide; ++step)
    knots.push_back(quantile(sample, std::erfc(-step * kKnotSpacing / std::sqrt(2.0)) / 2));
  knots.push_back(feature.greatest);
  knots.erase(std::unique(knots.begin(), knots.end()), knots.end());
  const Tail low(sample, Tail::Side::low);
  const Tail high(sample, Tail::Side::high);
  Curve curve;
  for (const double knot : knots) {
    const auto [first, last] = std::equal_range(sample.begin(), sample.end(), knot);
    const auto twice_rank = static_cast<double>((first - sample.begin()) + (last - sample.begin()) + 1);
    const double by_rank = normal_quantile(twice_rank / 2 / static_cast<double>(sample.size() + 1));
    const double z_score = column.deviation > 0 ? 2 * ((knot / 2 - column.mean / 2) / column.deviation) : 0;
    const double most =
        std::max({kOrdinaryZScore, std::abs(by_rank), (z_score < 0 ? low : high).score_of(knot)});
    curve.add(knot, (by_rank + std::clamp(z_score, -most, most)) / 2);
  }
  return curve;
}

/// Collective.
void score_number(const Graph& graph, NormalScores& scores, std::size_t column, Buffer<double>& values) {
  const Feature& feature = scores.feature_of(column);
  Curve& curve = scores.curves.emplace_back(number_curve(graph, feature, scores.matrix.columns[column]));
  values = feature.values;
  curve.apply(values);
  double sum = 0;
  for (const double value : values) sum += std::isnan(value) ? 0 : value;
  const double mean = graph.comm.sum(sum) / static_cast<double>(feature.known);
  curve.shift(-mean);
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (!std::isnan(feature.values[row]))
      scores.matrix.values.row(row)[column] = static_cast<float>(values[row] - mean);
  }
}

/// Collective.
void score_flag(const Graph& graph, NormalScores& scores, std::size_t column) {
  const Feature& feature = scores.feature_of(column);
  Matrix& values = scores.matrix.values;
  std::uint64_t raised = 0;
  for (std::size_t row = 0; row < values.rows; ++row) raised += values.row(row)[column] > 0 ? 1 : 0;
  const double share = static_cast<double>(graph.comm.sum(raised)) / static_cast<double>(feature.known);
  const bool idle = feature.labels.size() > 2 && std::min(share, 1 - share) < kLeastLabelShare;
  const double gap = idle ? 0 : normal_quantile(1 - share / 2) - normal_quantile((1 - share) / 2);
  Curve& curve = scores.curves.emplace_back();
  curve.add(feature.least, -share * gap);
  curve.add(feature.greatest, (1 - share) * gap);
  for (std::size_t row = 0; row < values.rows; ++row) {
    float& value = values.row(row)[column];
    if (value != 0) value = static_cast<float>((value > 0 ? 1 - share : -share) * gap);
  }
}

}  // namespace

std::vector<std::size_t> NormalScores::category_columns() const {
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < matrix.columns.size(); ++column) {
    if (is_category(column) && (column == 0 || &feature_of(column - 1) != &feature_of(column)))
      columns.push_back(column);
  }
  return columns;
}

NormalScores normal_scores(const Graph& graph, const Features& features) {
  NormalScores scores{features, feature_matrix(graph, features), {}};
  Buffer<double> values;
  for (std::size_t column = 0; column < scores.matrix.columns.size(); ++column) {
    if (scores.matrix.columns[column].binary) {
      score_flag(graph, scores, column);
    } else {
      score_number(graph, scores, column, values);
    }
  }
  return scores;
}

}  // namespace residua::nodes
