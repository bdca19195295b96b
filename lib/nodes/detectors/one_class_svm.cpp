#include <Eigen/Core>
#include <algorithm>
#include <numeric>

#include "linalg/dense/rows.hpp"
#include "nodes/detectors/detectors.hpp"
#include "nodes/detectors/points.hpp"
#include "nodes/detectors/svm_dual.hpp"

namespace residua::nodes {
namespace {

constexpr std::size_t kSampleSize = 4096;
constexpr std::size_t kBlockRows = 64;
/// Smaller kernel values would not change a score, and near underflow they are slow.
constexpr float kLeastExponent = -60;

Eigen::Map<const Eigen::ArrayXf> array_of(const float* values, std::size_t size) {
  return {values, static_cast<Eigen::Index>(size)};
}

/// exp(-gamma |x - c|^2) between any points and fixed centres.
class GaussianKernel {
 public:
  GaussianKernel(Rows<float> centres, float gamma) : centres_(centres), gamma_(gamma) {
    for (std::size_t row = 0; row < centres.rows; ++row) offsets_.push_back(offset(centres.row(row)));
  }

  void evaluate(Rows<float> points, Matrix& values) const {
    multiply(points, centres_, Transpose::right, reshape(values, points.rows, centres_.rows), 2 * gamma_);
    for (std::size_t row = 0; row < points.rows; ++row) {
      Eigen::Map<Eigen::ArrayXf> line(values.row(row), static_cast<Eigen::Index>(values.width));
      line = (line - (array_of(offsets_.data(), offsets_.size()) + offset(points.row(row))))
                 .max(kLeastExponent)
                 .min(0.0F)
                 .exp();
    }
  }

 private:
  [[nodiscard]] float offset(const float* point) const {
    return gamma_ * std::inner_product(point, point + centres_.width, point, 0.0F);
  }

  Rows<float> centres_;
  float gamma_;
  std::vector<float> offsets_;
};

/// Collective. One over the sum of the columns' variances.
float choose_gamma(const Communicator& comm, const Matrix& points) {
  double variance = 0;
  for (const ColumnSummary& column : summarise_columns(comm, points))
    variance += column.deviation * column.deviation;
  return static_cast<float>(1 / std::max(variance, 1e-12));
}

SvmDual fit(const Matrix& points, float gamma, double nu) {
  Matrix kernel;
  GaussianKernel(points, gamma).evaluate(points, kernel);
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
  const GaussianKernel kernel({support.data(), weights.size(), points.width}, gamma);
  Matrix values;
  for (std::size_t first = 0; first < points.rows; first += kBlockRows) {
    kernel.evaluate(Rows<float>(points).part(first, kBlockRows), values);
    for (std::size_t row = 0; row < values.rows; ++row)
      scores[first + row] -=
          (array_of(values.row(row), values.width) * array_of(weights.data(), values.width)).sum();
  }
  return scores;
}

}  // namespace residua::nodes
