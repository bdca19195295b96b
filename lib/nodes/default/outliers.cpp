#include "nodes/default/outliers.hpp"

#include <algorithm>
#include <cmath>

#include "nodes/default/surprise.hpp"

namespace residua::nodes {
namespace {

/// How far a surprise may exceed the log likelihood ratio that its distances could stand for.
constexpr double kAllowance = 2;

/// The inverse of the covariance, with the noise added, is rest I + V diag(gains) V' for the axes V.
struct Precision {
  explicit Precision(const Directions& directions) : rest(1 / (1 + directions.variance_left())) {
    const Axes& axes = directions.axes();
    for (const double variance : axes.values) gains.push_back(1 / (1 + variance) - rest);
    diagonal.assign(axes.vectors.rows, rest);
    for (std::size_t column = 0; column < diagonal.size(); ++column) {
      for (std::size_t axis = 0; axis < gains.size(); ++axis)
        diagonal[column] += gains[axis] * std::pow(axes.vectors.row(column)[axis], 2);
    }
  }

  double rest;
  std::vector<double> gains;
  std::vector<double> diagonal;
};

/// Moves a row's `holes`, which are 0, to what its other entries make of them, so that they add nothing to
/// its distance. A few steps of conjugate gradients; `coordinates` follow the row.
void fill_holes(const Precision& precision, const Precise& axes, const std::vector<std::size_t>& holes,
                double* row, double* coordinates) {
  constexpr int kSteps = 8;
  const auto pull = [&](std::size_t column, double entry, const double* along) {
    double sum = precision.rest * entry;
    for (std::size_t axis = 0; axis < axes.width; ++axis)
      sum += axes.row(column)[axis] * precision.gains[axis] * along[axis];
    return sum;
  };
  std::vector<double> residual(holes.size());
  std::vector<double> direction(holes.size());
  std::vector<double> along(axes.width);
  double last_square = 1;
  for (int step = 0; step < kSteps; ++step) {
    double square = 0;
    for (std::size_t hole = 0; hole < holes.size(); ++hole) {
      residual[hole] = -pull(holes[hole], row[holes[hole]], coordinates);
      square += residual[hole] * residual[hole];
    }
    if (square < 1e-16) return;
    std::fill(along.begin(), along.end(), 0.0);
    double curvature = 0;
    for (std::size_t hole = 0; hole < holes.size(); ++hole) {
      direction[hole] = residual[hole] + square / last_square * direction[hole];
      curvature += precision.rest * direction[hole] * direction[hole];
      for (std::size_t axis = 0; axis < axes.width; ++axis)
        along[axis] += direction[hole] * axes.row(holes[hole])[axis];
    }
    for (std::size_t axis = 0; axis < axes.width; ++axis)
      curvature += precision.gains[axis] * along[axis] * along[axis];
    for (std::size_t hole = 0; hole < holes.size(); ++hole)
      row[holes[hole]] += square / curvature * direction[hole];
    for (std::size_t axis = 0; axis < axes.width; ++axis)
      coordinates[axis] += square / curvature * along[axis];
    last_square = square;
  }
}

/// Squared, by owned vertex.
struct Distances {
  Buffer<double> plain;
  Buffer<double> mahalanobis;
};

/// A column is a clue by its distance from its centre, or from what the other columns make of it.
Distances measure(const NormalScores& scores, const Directions& directions, Buffer<Clues>& clues) {
  const Precision precision(directions);
  Distances distances{Buffer<double>(clues.size(), 0.0), Buffer<double>(clues.size(), 0.0)};
  Precise pulls;
  std::vector<std::size_t> holes;
  directions.for_each_run([&](std::size_t first, Precise& rows, Precise& coordinates) {
    for (std::size_t row = 0; row < rows.rows; ++row) {
      holes.clear();
      for (std::size_t column = 0; column < scores.matrix.missing.width; ++column) {
        if (!scores.matrix.is_known(first + row, column)) holes.push_back(column);
      }
      if (!holes.empty())
        fill_holes(precision, directions.axes().vectors, holes, rows.row(row), coordinates.row(row));
      for (std::size_t axis = 0; axis < coordinates.width; ++axis)
        coordinates.row(row)[axis] *= precision.gains[axis];
    }
    pulls = rows;
    multiply<double>(coordinates, directions.axes().vectors, Transpose::right, pulls.values.data(), 1,
                     precision.rest);
    for (std::size_t row = 0, vertex = first; row < rows.rows; ++row, ++vertex) {
      for (std::size_t column = 0; column < rows.width; ++column) {
        const double pull = pulls.row(row)[column];
        distances.mahalanobis[vertex] += pull * rows.row(row)[column];
        if (scores.is_category(column) || !scores.matrix.is_known(vertex, column)) continue;
        const double score = scores.matrix.values.row(vertex)[column];
        const double excess = pull / precision.diagonal[column];
        distances.plain[vertex] += score * score;
        const bool extreme = score * score >= pull * excess;
        clues[vertex].offer(extreme ? score * score : pull * excess, column,
                            extreme ? 0 : score - excess * directions.noise(column));
      }
    }
  });
  return distances;
}

/// A label counts by how much rarer it is than the commonest, as a squared normal score would.
void add_rare_labels(const NormalScores& scores, Buffer<double>& distances, Buffer<Clues>& clues) {
  for (const std::size_t column : scores.category_columns()) {
    const Feature& feature = scores.feature_of(column);
    std::vector<double> sizes;
    for (const std::uint64_t count : feature.counts)
      sizes.push_back(2 * std::log(static_cast<double>(feature.counts[0]) / static_cast<double>(count)));
    for (std::size_t vertex = 0; vertex < clues.size(); ++vertex) {
      if (std::isnan(feature.values[vertex])) continue;
      const double size = sizes[static_cast<std::size_t>(feature.values[vertex])];
      distances[vertex] += size;
      clues[vertex].offer(size, column, 0);
    }
  }
}

Buffer<double> surprise_of_distance(const Graph& graph, Buffer<double> distances) {
  for (double& distance : distances) distance = std::log1p(distance);
  return surprise_of(graph, std::move(distances), {0.01});
}

}  // namespace

FeatureEvidence test_features(const Graph& graph, const NormalScores& scores, const Directions& directions) {
  FeatureEvidence evidence{{}, Buffer<Clues>(graph.owned(), Clues())};
  Distances distances = measure(scores, directions, evidence.clues);
  add_rare_labels(scores, distances.plain, evidence.clues);
  Buffer<double> peaks;
  for (const Clues& clues : evidence.clues) peaks.push_back(clues.best[0].size);
  evidence.surprise = surprise_of_distance(graph, std::move(peaks));
  const Buffer<double> plain = surprise_of_distance(graph, distances.plain);
  const Buffer<double> mahalanobis = surprise_of_distance(graph, distances.mahalanobis);
  // Where most vertices are exactly alike, the fitted tail would make any difference astonishing.
  const double usual_plain = median_of(graph, distances.plain);
  const double usual_mahalanobis = median_of(graph, distances.mahalanobis);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const double excess = std::max(
        {0.0, distances.plain[vertex] - usual_plain, distances.mahalanobis[vertex] - usual_mahalanobis});
    const double surprise = combined<3>({evidence.surprise[vertex], plain[vertex], mahalanobis[vertex]});
    evidence.surprise[vertex] = std::min(surprise, kAllowance + excess / 2);
  }
  return evidence;
}

}  // namespace residua::nodes
