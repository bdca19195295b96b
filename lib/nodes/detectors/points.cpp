#include "nodes/detectors/points.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

namespace residua::nodes {

Matrix augmented(const Problem& problem, const Matrix* reproduction) {
  const Matrix& values = problem.features.values;
  if (reproduction == nullptr) return values;
  const bool joins = problem.options.augmentation != Augmentation::residual;
  const bool subtracts = problem.options.augmentation != Augmentation::join;
  Matrix points(values.rows, values.width * ((joins ? 2 : 0) + (subtracts ? 1 : 0)));
  float* next = points.values.data();
  for (std::size_t row = 0; row < values.rows; ++row) {
    const float* actual = values.row(row);
    const float* expected = reproduction->row(row);
    if (joins) next = std::copy_n(expected, values.width, std::copy_n(actual, values.width, next));
    for (std::size_t column = 0; subtracts && column < values.width; ++column)
      *next++ = problem.features.is_known(row, column) ? actual[column] - expected[column] : 0;
  }
  return points;
}

std::vector<ColumnSummary> summarise_columns(const Communicator& comm, const Matrix& points) {
  const std::size_t width = points.width;
  std::vector<double> moments(2 * width);
  std::vector<double> least(width, std::numeric_limits<double>::infinity());
  std::vector<double> greatest(width, -std::numeric_limits<double>::infinity());
  for (std::size_t row = 0; row < points.rows; ++row) {
    for (std::size_t column = 0; column < width; ++column) {
      const double value = points.row(row)[column];
      moments[column] += value;
      moments[width + column] += value * value;
      least[column] = std::min(least[column], value);
      greatest[column] = std::max(greatest[column], value);
    }
  }
  comm.sum_each(moments);
  const double count = comm.sum(static_cast<double>(points.rows));
  std::vector<ColumnSummary> columns;
  for (std::size_t column = 0; column < width; ++column) {
    const double mean = moments[column] / count;
    const double top = comm.max(greatest[column]);
    columns.push_back({mean, std::sqrt(std::max(0.0, moments[width + column] / count - mean * mean)),
                       top - comm.min(least[column])});
  }
  return columns;
}

Sample sample_points(const Graph& graph, const Matrix& points, std::size_t size, RandomKey key) {
  const auto vertices = graph.comm.sum<std::uint64_t>(graph.owned());
  std::vector<VertexId> ids;
  Buffer<float> values;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    if (key.stream(graph.ids[vertex]).below(vertices) >= size) continue;
    ids.push_back(graph.ids[vertex]);
    values.insert(values.end(), points.row(vertex), points.row(vertex + 1));
  }
  ids = graph.comm.gather_all(ids);
  const std::vector<float> gathered = graph.comm.gather_all(values);
  std::vector<std::size_t> order(ids.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return key.stream(ids[a])() < key.stream(ids[b])(); });
  Sample sample{{}, Matrix(ids.size(), points.width), vertices <= size};
  for (const std::size_t item : order) {
    std::copy_n(&gathered[item * points.width], points.width, sample.points.row(sample.ids.size()));
    sample.ids.push_back(ids[item]);
  }
  return sample;
}

}  // namespace residua::nodes
