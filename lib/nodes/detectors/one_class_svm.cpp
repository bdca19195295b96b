#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "linalg/dense/entrywise.hpp"
#include "nodes/detectors/detectors.hpp"
#include "nodes/detectors/points.hpp"
#include "nodes/detectors/svm_dual.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kSampleSize = 4096;
constexpr std::size_t kBlockRows = 32;

/// exp(-gamma |x - c|^2) between any points and fixed centres. The exponents are in double precision, since
/// the BLAS rounds a row by its place among the others, and that follows the rank count.
class GaussianKernel {
 public:
  GaussianKernel(Rows<float> centres, double gamma) : gamma_(gamma) {
    extend(centres, centres_);
    for (std::size_t row = 0; row < centres.rows; ++row) {
      double* centre = centres_.row(row);
      std::transform(centre, centre + centres.width, centre, [&](double value) { return 2 * gamma * value; });
      std::swap(centre[centres.width], centre[centres.width + 1]);
    }
  }

  /// Writes a row for each point.
  void evaluate(Rows<float> points, float* values) {
    for (std::size_t first = 0; first < points.rows; first += kBlockRows) {
      extend(points.part(first, kBlockRows), block_);
      multiply<double>(block_, centres_, Transpose::right, reshape(exponents_, block_.rows, centres_.rows));
      exponentiate(exponents_, values + first * centres_.rows);
    }
  }

 private:
  /// Each row x gets two more entries, -gamma |x|^2 and 1, so that one product gives the whole exponent.
  void extend(Rows<float> points, Precise& extended) const {
    double* next = reshape(extended, points.rows, points.width + 2);
    for (std::size_t row = 0; row < points.rows; ++row) {
      const double* point = next;
      next = std::copy_n(points.row(row), points.width, next);
      *next++ = -gamma_ * std::inner_product(point, point + points.width, point, 0.0);
      *next++ = 1;
    }
  }

  double gamma_;
  Precise centres_;
  Precise block_;
  Precise exponents_;
};

/// Collective. One over the sum of the columns' variances.
float choose_gamma(const Communicator& comm, const Matrix& points) {
  double variance = 0;
  for (const ColumnSummary& column : summarise_columns(comm, points))
    variance += column.deviation * column.deviation;
  return static_cast<float>(1 / std::max(variance, 1e-12));
}

SvmDual fit(const Matrix& points, float gamma, double nu) {
  Matrix kernel(points.rows, points.rows);
  GaussianKernel(points, gamma).evaluate(points, kernel.values.data());
  return solve_svm_dual(kernel, nu);
}

}  // namespace

Buffer<double> one_class_svm(const Problem& problem, const Matrix* reproduction) {
  const Graph& graph = problem.graph;
  const Matrix points = augmented(problem, reproduction);
  const float gamma = choose_gamma(graph.comm, points);
  const Sample sample = sample_points(graph, points, kSampleSize, RandomKey(problem.options.seed, "svm"));
  const SvmDual dual = fit(sample.points, gamma, problem.options.nu);

  std::vector<float> support;
  std::vector<float> weights;
  Buffer<double> scores(points.rows, dual.level);
  for (std::size_t item = 0; item < sample.ids.size(); ++item) {
    if (dual.weights[item] == 0) continue;
    support.insert(support.end(), sample.points.row(item), sample.points.row(item + 1));
    weights.push_back(static_cast<float>(dual.weights[item]));
    // A vertex that happens to be in the sample must not vouch for itself where the others cannot.
    const std::optional<LocalId> vertex = graph.find_owned(sample.ids[item]);
    if (vertex && !sample.whole) scores[*vertex] += dual.weights[item];
  }
  GaussianKernel kernel({support.data(), weights.size(), points.width}, gamma);
  Matrix values(kBlockRows, weights.size());
  for (std::size_t first = 0; first < points.rows; first += kBlockRows) {
    const Rows<float> some = Rows<float>(points).part(first, kBlockRows);
    kernel.evaluate(some, values.values.data());
    for (std::size_t row = 0; row < some.rows; ++row) {
      const Eigen::Map<const Eigen::VectorXf> line(values.row(row),
                                                   static_cast<Eigen::Index>(weights.size()));
      scores[first + row] -= line.dot(Eigen::Map<const Eigen::VectorXf>(weights.data(), line.size()));
    }
  }
  return scores;
}

}  // namespace residua::nodes
