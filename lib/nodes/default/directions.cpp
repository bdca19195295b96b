#include "nodes/default/directions.hpp"

#include <cmath>
#include <numeric>

#include "core/random.hpp"
#include "linalg/small_matrix.hpp"

namespace residua::nodes {
namespace {

constexpr double kNumberNoiseVariance = 0.1;
constexpr double kFlagNoiseVariance = 0.5;
constexpr int kPowerSteps = 3;
constexpr std::size_t kEntriesPerRun = 1 << 16;
constexpr double kTilt = 1e-4;

using RowMajor = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor>;

Eigen::Map<RowMajor> view(Precise& panel) {
  return {panel.values.data(), as_index(panel.rows), as_index(panel.width)};
}

/// The columns must be independent.
void orthonormalize(Precise& panel) {
  SmallMatrix columns = view(panel);
  for (Eigen::Index column = 0; column < columns.cols(); ++column) {
    for (Eigen::Index earlier = 0; earlier < column; ++earlier)
      columns.col(column) -= columns.col(earlier).dot(columns.col(column)) * columns.col(earlier);
    columns.col(column).normalize();
  }
  view(panel) = columns;
}

}  // namespace

Axes axes_of(const Precise& square) {
  const Eigen::Index order = as_index(square.rows);
  const Eigen::Map<const SmallMatrix> given(square.values.data(), order, order);
  SmallMatrix matrix = (given + given.transpose()) / 2;
  const double tilt = kTilt * matrix.diagonal().cwiseAbs().mean() + 1e-9;
  RandomStream random(0);
  for (Eigen::Index column = 0; column < order; ++column) matrix(column, column) += tilt * random.uniform();
  const SmallEigenpairs pairs = symmetric_eigenpairs(matrix);
  Axes axes{Precise(square.rows, square.rows), {pairs.values.begin(), pairs.values.end()}};
  view(axes.vectors) = pairs.vectors;
  return axes;
}

Directions::Directions(const Communicator& comm, const NormalScores& scores, std::uint64_t seed)
    : scores_(scores.matrix.values) {
  for (const MatrixColumn& column : scores.matrix.columns)
    noise_.push_back(std::sqrt(column.binary ? kFlagNoiseVariance : kNumberNoiseVariance));
  const auto vertices = static_cast<double>(comm.sum<std::uint64_t>(scores_.rows));
  const std::size_t count = std::min(kMost, scores_.width);
  axes_.vectors = Precise(scores_.width, count);
  if (count == scores_.width) {
    view(axes_.vectors).setIdentity();
  } else {
    RandomStream random = RandomKey(seed, "principal directions").stream(0);
    for (double& entry : axes_.vectors.values) entry = random.uniform() - 0.5;
    for (int step = 0; step < kPowerSteps; ++step) improve_axes(comm, vertices);
  }

  Precise covariance(count, count);
  view(covariance).setZero();
  double variance = 0;
  for_each_run([&](std::size_t /*first*/, Precise& rows, const Precise& coordinates) {
    multiply<double>(coordinates, coordinates, Transpose::left, covariance.values.data(), 1 / vertices, 1);
    variance += view(rows).squaredNorm() / vertices;
  });
  comm.sum_each(covariance.values);
  variance = comm.sum(variance) - view(covariance).trace();
  if (count < scores_.width)
    variance_left_ = std::max(0.0, variance) / static_cast<double>(scores_.width - count);
  const Axes turn = axes_of(covariance);
  const Precise basis = axes_.vectors;
  multiply<double>(basis, turn.vectors, Transpose::neither, axes_.vectors.values.data());
  axes_.values = turn.values;
}

void Directions::load_run(std::size_t first, Precise& rows, Precise& coordinates) const {
  const std::size_t width = scores_.width;
  reshape(rows, std::min(scores_.rows - first, std::max<std::size_t>(64, kEntriesPerRun / width)), width);
  for (std::size_t row = 0; row < rows.rows; ++row) {
    const float* scores = scores_.row(first + row);
    for (std::size_t column = 0; column < width; ++column)
      rows.row(row)[column] = scores[column] / noise_[column];
  }
  multiply<double>(rows, axes_.vectors, Transpose::neither,
                   reshape(coordinates, rows.rows, axes_.vectors.width));
}

// Multiplies by the covariance plus the identity, which keeps the axes independent however few the vertices.
void Directions::improve_axes(const Communicator& comm, double vertices) {
  Precise image = axes_.vectors;
  if (!comm.is_root()) view(image).setZero();
  for_each_run([&](std::size_t /*first*/, const Precise& rows, const Precise& coordinates) {
    multiply<double>(rows, coordinates, Transpose::left, image.values.data(), 1 / vertices, 1);
  });
  comm.sum_each(image.values);
  orthonormalize(image);
  axes_.vectors = std::move(image);
}

}  // namespace residua::nodes
