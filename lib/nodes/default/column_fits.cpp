#include "nodes/default/column_fits.hpp"

#include <Eigen/Core>
#include <Eigen/LU>
#include <algorithm>
#include <cmath>
#include <utility>

namespace residua::nodes {
namespace {

constexpr int kPredictors = ColumnFits::kMostPredictors;
constexpr int kTerms = kPredictors + 2;
constexpr std::size_t kSums = std::size_t{kTerms} * kTerms;
using Terms = Eigen::Matrix<double, kTerms, 1>;
using Sums = Eigen::Matrix<double, kTerms, kTerms>;

/// These keep a few vertices from deciding a fit, and a perfect fit from making any error astonishing.
constexpr double kRidge = 3;
constexpr double kLeastVariance = 0.01;

}  // namespace

ColumnFits::ColumnFits(const Communicator& comm, const Precise& own, std::vector<const Precise*> predictors,
                       Span<const std::uint8_t> counted)
    : own_(own), predictors_(std::move(predictors)) {
  std::vector<double> sums(own.width * kSums);
  Terms terms = Terms::Unit(0);
  for (std::size_t row = 0, entry = 0; row < own.rows; ++row) {
    for (std::size_t column = 0; column < own.width; ++column, ++entry) {
      if (counted[entry] == 0) continue;
      double* next = &terms[1];
      *next = own.values[entry];
      for (const Precise* predictor : predictors_) *++next = predictor->values[entry];
      Eigen::Map<Sums>(&sums[column * kSums]).noalias() += terms * terms.transpose();
    }
  }
  comm.sum_each(sums);
  for (std::size_t column = 0; column < own.width; ++column)
    fits_.push_back(fit_column(&sums[column * kSums]));
}

ColumnFits::Fit ColumnFits::fit_column(const double* sums) {
  const Eigen::Map<const Sums> raw(sums);
  const double count = std::max(1.0, raw(0, 0));
  const Terms means = raw.col(0) / count;
  const Sums covariance = raw / count - means * means.transpose();
  const Eigen::Matrix3d among = covariance.bottomRightCorner<kPredictors, kPredictors>();
  const Eigen::Vector3d with_own = covariance.col(1).tail<kPredictors>();
  const Eigen::Vector3d slopes = (among + kRidge / count * Eigen::Matrix3d::Identity()).inverse() * with_own;
  const double variance = covariance(1, 1) + kLeastVariance;
  const double error_variance = variance - slopes.dot(2 * with_own - among * slopes);
  return {{slopes[0], slopes[1], slopes[2]},
          means[1] - slopes.dot(means.tail<kPredictors>()),
          means[1],
          1 / variance,
          1 / error_variance,
          std::log(variance / error_variance)};
}

}  // namespace residua::nodes
