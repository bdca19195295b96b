#include "nodes/detectors/spectral_clusters.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "linalg/dense/rows.hpp"
#include "nodes/detectors/points.hpp"

namespace residua::nodes {
namespace {

constexpr int kPowerSteps = 60;
/// Keeps the negative eigenvalues from leading.
constexpr double kShift = 0.5;
constexpr std::size_t kSampleSize = 2048;
constexpr std::uint64_t kRestarts = 4;
constexpr int kLloydSteps = 15;

/// Collective. Gram and Schmidt's method. A column that depends on those before it becomes 0.
void orthonormalize(const Communicator& comm, Precise& vectors) {
  std::vector<double> products;
  for (std::size_t column = 0; column < vectors.width; ++column) {
    products.assign(column + 1, 0);
    for (std::size_t row = 0; row < vectors.rows; ++row) {
      const double* entries = vectors.row(row);
      for (std::size_t other = 0; other <= column; ++other)
        products[other] += entries[other] * entries[column];
    }
    comm.sum_each(products);
    const double square = products[column];
    products.pop_back();
    const double rest = square - std::inner_product(products.begin(), products.end(), products.begin(), 0.0);
    const double factor = rest > 1e-10 * square ? 1 / std::sqrt(rest) : 0;
    for (std::size_t row = 0; row < vectors.rows; ++row) {
      double* entries = vectors.row(row);
      entries[column] =
          factor * (entries[column] - std::inner_product(products.begin(), products.end(), entries, 0.0));
    }
  }
}

/// Collective. Subspace iteration, and then each row scaled to length 1. A vertex without edges gets zeros.
Matrix directions(const Graph& graph, Aggregator& neighbours, std::size_t width, RandomKey key) {
  const double mean_degree =
      2 * static_cast<double>(graph.counts.edges) / static_cast<double>(graph.counts.vertices);
  Buffer<double> scales(graph.owned());
  Precise vectors(graph.owned(), width);
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const bool connected = graph.degree(vertex) > 0;
    scales[vertex] = connected ? 1 / std::sqrt(graph.degree(vertex) + mean_degree) : 0;
    RandomStream random = key.stream(graph.ids[vertex]);
    std::generate_n(vectors.row(vertex), width, [&] { return connected ? random.uniform() - 0.5 : 0; });
  }
  Precise sums(graph.owned(), width);
  for (int step = 0; step < kPowerSteps; ++step) {
    for (std::size_t row = 0; row < sums.rows; ++row)
      std::transform(vectors.row(row), vectors.row(row + 1), sums.row(row),
                     [&](double value) { return scales[row] * value; });
    neighbours.sum(sums, sums);
    for (std::size_t row = 0; row < sums.rows; ++row)
      std::transform(vectors.row(row), vectors.row(row + 1), sums.row(row), vectors.row(row),
                     [&](double own, double sum) { return kShift * own + scales[row] * sum; });
    orthonormalize(graph.comm, vectors);
  }
  Matrix points(graph.owned(), width);
  for (std::size_t row = 0; row < points.rows; ++row) {
    const double length =
        std::sqrt(std::inner_product(vectors.row(row), vectors.row(row + 1), vectors.row(row), 1e-18));
    std::transform(vectors.row(row), vectors.row(row + 1), points.row(row), [&](double value) {
      return static_cast<float>(std::round(1024 * value / length) / 1024);
    });
  }
  return points;
}

struct Nearest {
  std::uint32_t centre = 0;
  double square = HUGE_VAL;
};

Nearest nearest(Rows<double> centres, const float* point) {
  Nearest best;
  for (std::uint32_t centre = 0; centre < centres.rows; ++centre) {
    double square = 0;
    for (std::size_t axis = 0; axis < centres.width; ++axis)
      square += std::pow(point[axis] - centres.row(centre)[axis], 2);
    if (square < best.square) best = {centre, square};
  }
  return best;
}

/// Arthur and Vassilvitskii's start: each centre is a point drawn by its squared distance from those before.
Precise seed_centres(const Matrix& points, std::size_t count, RandomStream random) {
  Precise centres(count, points.width);
  std::vector<double> ends(points.rows);
  for (std::size_t centre = 0; centre < count; ++centre) {
    double total = 0;
    for (std::size_t row = 0; row < points.rows; ++row)
      ends[row] = total +=
          centre == 0 ? 1 : nearest(Rows<double>(centres).part(0, centre), points.row(row)).square;
    const auto chosen = std::lower_bound(ends.begin(), ends.end(), total * random.uniform()) - ends.begin();
    std::copy_n(points.row(static_cast<std::size_t>(chosen)), points.width, centres.row(centre));
  }
  return centres;
}

/// Moves each centre to the mean of its points. Returns the sum of their squared distances before that.
double move_centres(const Matrix& points, Precise& centres) {
  std::vector<double> sums(centres.values.size());
  std::vector<double> sizes(centres.rows);
  double cost = 0;
  for (std::size_t row = 0; row < points.rows; ++row) {
    const auto [centre, square] = nearest(centres, points.row(row));
    cost += square;
    ++sizes[centre];
    for (std::size_t axis = 0; axis < points.width; ++axis)
      sums[centre * points.width + axis] += points.row(row)[axis];
  }
  for (std::size_t entry = 0; entry < sums.size(); ++entry) {
    if (sizes[entry / points.width] > 0) centres.values[entry] = sums[entry] / sizes[entry / points.width];
  }
  return cost;
}

}  // namespace

Buffer<std::uint32_t> spectral_clusters(const Graph& graph, Aggregator& neighbours, std::uint32_t count,
                                        RandomKey key) {
  const Matrix points = directions(graph, neighbours, count, key.branch(0));
  const Sample sample = sample_points(graph, points, kSampleSize, key.branch(1));
  Precise best;
  double least = HUGE_VAL;
  for (std::uint64_t restart = 0; restart < kRestarts; ++restart) {
    Precise centres = seed_centres(sample.points, count, key.branch(2).stream(restart));
    double cost = 0;
    for (int step = 0; step < kLloydSteps; ++step) cost = move_centres(sample.points, centres);
    if (cost >= least) continue;
    least = cost;
    best = std::move(centres);
  }
  Buffer<std::uint32_t> clusters(points.rows);
  for (std::size_t row = 0; row < points.rows; ++row) clusters[row] = nearest(best, points.row(row)).centre;
  return clusters;
}

}  // namespace residua::nodes
