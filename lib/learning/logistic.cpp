#include "learning/logistic.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

namespace residua::learning {
namespace {

constexpr int kMostSteps = 100;
constexpr int kMostHalvings = 40;
/// The gain in log-likelihood below which a step is the last.
constexpr double kLeastGain = 1e-6;
/// Keeps the intercept finite where all rows are of one class.
constexpr double kLeastRidge = 1e-9;
constexpr Eigen::Index kBlockRows = 256;

/// The regression on standardised columns, with the intercept as the last coefficient.
class Problem {
 public:
  struct Point {
    Eigen::VectorXd coefficients;
    Buffer<double> log_odds;
    double log_likelihood = 0;
    double objective = 0;
  };

  Problem(const Columns& columns, Span<const std::uint8_t> links, Span<const float> offsets, double ridge)
      : columns_(columns),
        links_(links),
        offsets_(offsets),
        last_(static_cast<Eigen::Index>(columns.size())),
        means_(last_),
        factors_(last_),
        ridges_(Eigen::VectorXd::Constant(last_ + 1, std::max(ridge, kLeastRidge))) {
    ridges_[last_] = kLeastRidge;
    const auto rows = static_cast<Eigen::Index>(links.size());
    for (Eigen::Index column = 0; column < last_; ++column) {
      const Eigen::ArrayXd all = values(column, 0, rows).cast<double>();
      means_[column] = rows == 0 ? 0 : all.mean();
      const bool varies = rows > 0 && all.minCoeff() < all.maxCoeff();
      factors_[column] = varies ? 1 / std::sqrt((all - means_[column]).square().mean()) : 0;
    }
  }

  [[nodiscard]] Logistic model_of(const Eigen::VectorXd& coefficients) const {
    const Eigen::VectorXd weights = coefficients.head(last_).cwiseProduct(factors_);
    return {coefficients[last_] - weights.dot(means_), {weights.begin(), weights.end()}};
  }

  [[nodiscard]] Eigen::VectorXd coefficients_of(const Logistic& model) const {
    Eigen::VectorXd coefficients = Eigen::VectorXd::Zero(last_ + 1);
    coefficients[last_] = model.intercept;
    for (Eigen::Index column = 0; column < std::min(last_, Eigen::Index(model.weights.size())); ++column) {
      const double weight = model.weights[static_cast<std::size_t>(column)];
      coefficients[last_] += weight * means_[column];
      if (factors_[column] > 0) coefficients[column] = weight / factors_[column];
    }
    return coefficients;
  }

  [[nodiscard]] Point at(const Eigen::VectorXd& coefficients) const {
    Point point{coefficients, model_of(coefficients).log_odds(columns_, links_.size())};
    for (std::size_t row = 0; row < links_.size(); ++row) {
      if (!offsets_.empty()) point.log_odds[row] += offsets_[row];
      const double against = links_[row] != 0 ? -point.log_odds[row] : point.log_odds[row];
      point.log_likelihood -= std::max(against, 0.0) + std::log1p(std::exp(-std::abs(against)));
    }
    point.objective = point.log_likelihood - coefficients.cwiseAbs2().dot(ridges_) / 2;
    return point;
  }

  [[nodiscard]] Eigen::VectorXd newton_step(const Point& point) const {
    Eigen::VectorXd gradient = -point.coefficients.cwiseProduct(ridges_);
    Eigen::MatrixXd curvature = ridges_.asDiagonal();
    const auto rows = static_cast<Eigen::Index>(links_.size());
    Eigen::MatrixXd block;
    Eigen::VectorXd misses;
    Eigen::VectorXd deviations;
    for (Eigen::Index first = 0; first < rows; first += kBlockRows) {
      const Eigen::Index count = std::min(kBlockRows, rows - first);
      block.resize(count, last_ + 1);
      misses.resize(count);
      deviations.resize(count);
      for (Eigen::Index row = 0; row < count; ++row) {
        const auto place = static_cast<std::size_t>(first + row);
        const double chance = probability_of(point.log_odds[place]);
        misses[row] = links_[place] - chance;
        deviations[row] = std::sqrt(chance * (1 - chance));
      }
      block.col(last_).setOnes();
      for (Eigen::Index column = 0; column <= last_; ++column) {
        if (column < last_)
          block.col(column) =
              (values(column, first, count).cast<double>() - means_[column]) * factors_[column];
        gradient[column] += block.col(column).dot(misses);
        block.col(column).array() *= deviations.array();
      }
      curvature.selfadjointView<Eigen::Lower>().rankUpdate(block.transpose());
    }
    return curvature.ldlt().solve(gradient);
  }

 private:
  [[nodiscard]] Eigen::Map<const Eigen::ArrayXf> values(Eigen::Index column, Eigen::Index first,
                                                        Eigen::Index count) const {
    return {columns_[static_cast<std::size_t>(column)].data() + first, count};
  }

  const Columns& columns_;
  Span<const std::uint8_t> links_;
  Span<const float> offsets_;
  Eigen::Index last_;
  Eigen::VectorXd means_;
  Eigen::VectorXd factors_;  ///< One over each standard deviation; 0 for a constant column.
  Eigen::VectorXd ridges_;
};

/// The intercept that fits the share of links where all offsets are their mean.
Logistic plain_start(Span<const std::uint8_t> links, Span<const float> offsets) {
  const auto linked = static_cast<double>(std::count(links.begin(), links.end(), 1));
  double intercept = std::log((linked + 0.5) / (static_cast<double>(links.size()) - linked + 0.5));
  for (const float offset : offsets) intercept -= offset / static_cast<double>(offsets.size());
  return {intercept, {}};
}

}  // namespace

Buffer<double> Logistic::log_odds(const Columns& columns, std::size_t rows) const {
  Buffer<double> sums(rows, intercept);
  for (std::size_t column = 0; column < weights.size(); ++column) {
    const double weight = weights[column];
    for (std::size_t row = 0; row < rows; ++row) sums[row] += weight * columns[column][row];
  }
  return sums;
}

LogisticFit fit_logistic(const Columns& columns, Span<const std::uint8_t> links, Span<const float> offsets,
                         double ridge, const Logistic* start) {
  const Problem problem(columns, links, offsets, ridge);
  Problem::Point point =
      problem.at(problem.coefficients_of(start != nullptr ? *start : plain_start(links, offsets)));
  for (int steps = 0; steps < kMostSteps; ++steps) {
    Eigen::VectorXd step = problem.newton_step(point);
    Problem::Point next = problem.at(point.coefficients + step);
    for (int halvings = 0; halvings < kMostHalvings && !(next.objective > point.objective - kLeastGain);
         ++halvings) {
      step /= 2;
      next = problem.at(point.coefficients + step);
    }
    const double gain = next.objective - point.objective;
    if (gain > 0) point = std::move(next);
    if (!(gain > kLeastGain)) break;
  }
  return {problem.model_of(point.coefficients), point.log_likelihood};
}

}  // namespace residua::learning
