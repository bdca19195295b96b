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
constexpr std::size_t kRowsAtOnce = 64;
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
  for (std::size_t first = 0; first < own.rows; first += kRowsAtOnce) {
    const Share rows = {first, std::min(own.rows, first + kRowsAtOnce)};
    for (std::size_t column = 0; column < own.width; ++column)
      add_products(rows, column, counted, &sums[column * kSums]);
  }
  comm.sum_each(sums);
  for (std::size_t column = 0; column < own.width; ++column)
    fits_.push_back(fit_column(&sums[column * kSums]));
}

void ColumnFits::add_products(Share rows, std::size_t column, Span<const std::uint8_t> counted,
                              double* sums) const {
  Eigen::Matrix<double, kRowsAtOnce, kTerms> terms = decltype(terms)::Zero();
  for (std::size_t row = rows.first; row < rows.last; ++row) {
    const std::size_t entry = row * own_.width + column;
    if (counted[entry] == 0) continue;
    const auto place = static_cast<Eigen::Index>(row - rows.first);
    terms(place, 0) = 1;
    terms(place, 1) = own_.values[entry];
    Eigen::Index term = 2;
    for (const Precise* predictor : predictors_) terms(place, term++) = predictor->values[entry];
  }
  const auto used = static_cast<int>(2 + predictors_.size());
  for (int one = 0; one < used; ++one) {
    for (int other = 0; other <= one; ++other)
      sums[other * kTerms + one] = sums[one * kTerms + other] += terms.col(one).dot(terms.col(other));
  }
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
