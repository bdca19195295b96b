#include "learning/logistic.hpp"

#include <Eigen/Cholesky>
#include <algorithm>

#include "core/ids.hpp"
#include "learning/dealing.hpp"
#include "linalg/dense/rows.hpp"

namespace residua::learning {
namespace {

constexpr int kMostSteps = 100;
constexpr int kMostHalvings = 40;
/// A step that promises less than this gain in log-likelihood is the last.
constexpr double kLeastGain = 1e-4;
/// Keeps the intercept finite where all rows are of one class.
constexpr double kLeastRidge = 1e-9;
/// Of a row's outcome. It keeps the row's miss over its deviation finite.
constexpr double kLeastVariance = 1e-12;
/// Sums are in single precision within a block, and a product of this many numbers up to 2 is finite.
constexpr std::size_t kBlockRows = 512;
/// The rows are added up in this many parts, however many ranks share them.
constexpr std::size_t kMostParts = 12;

/// The regression on standardised columns, with the intercept as the last coefficient.
class Problem {
 public:
  struct Point {
    Eigen::VectorXd coefficients;
    double objective;
    Eigen::VectorXd step;  ///< Newton's.
    double gain;           ///< What the step promises.
  };

  Problem(const Communicator& comm, const Columns& columns, Span<const std::uint8_t> links,
          const LogisticOptions& options)
      : comm_(comm),
        columns_(columns),
        links_(links),
        options_(options),
        scales_(deal_out<Scale>(
            comm, columns.size(),
            [&](std::size_t column, auto& all) { all.push_back(scale_of(columns[column])); })),
        last_(static_cast<Eigen::Index>(columns.size())),
        ridges_(Eigen::VectorXd::Constant(last_ + 1, std::max(options.ridge, kLeastRidge))) {
    ridges_[last_] = kLeastRidge;
  }

  [[nodiscard]] Logistic model_of(const Eigen::VectorXd& coefficients) const {
    Logistic model{coefficients[last_], {coefficients.begin(), coefficients.end() - 1}};
    for (std::size_t column = 0; column < scales_.size(); ++column)
      model.intercept -= (model.weights[column] *= scales_[column].factor) * scales_[column].mean;
    return model;
  }

  [[nodiscard]] Eigen::VectorXd coefficients_of(const Logistic& model) const {
    Eigen::VectorXd coefficients = Eigen::VectorXd::Zero(last_ + 1);
    coefficients[last_] = model.intercept;
    for (std::size_t column = 0; column < std::min(scales_.size(), model.weights.size()); ++column) {
      const auto [mean, factor] = scales_[column];
      coefficients[last_] += model.weights[column] * mean;
      if (factor > 0) coefficients.data()[column] = model.weights[column] / factor;
    }
    return coefficients;
  }

  [[nodiscard]] double penalty(const Eigen::VectorXd& coefficients) const {
    return coefficients.cwiseAbs2().dot(ridges_) / 2;
  }

  /// Collective.
  [[nodiscard]] Point at(const Eigen::VectorXd& coefficients) const {
    const Logistic model = model_of(coefficients);
    const std::size_t parts = std::min<std::size_t>(kMostParts, divide_up(links_.size(), kBlockRows));
    const std::vector<double> by_part = deal_out<double>(comm_, parts, [&](std::size_t part, auto& all) {
      add_up(model, even_share(links_.size(), static_cast<int>(part), static_cast<int>(parts)), all);
    });
    Eigen::MatrixXd sums = Eigen::MatrixXd::Zero(last_ + 2, last_ + 2);
    for (const double* part = by_part.data(); part != by_part.data() + by_part.size(); part += sums.size())
      sums += Eigen::Map<const Eigen::MatrixXd>(part, sums.rows(), sums.cols());
    const Eigen::VectorXd gradient =
        sums.row(last_ + 1).head(last_ + 1).transpose() - coefficients.cwiseProduct(ridges_);
    Eigen::MatrixXd curvature = sums.topLeftCorner(last_ + 1, last_ + 1);
    curvature.diagonal() += ridges_;
    const Eigen::VectorXd step = curvature.ldlt().solve(gradient);
    return {coefficients, sums(last_ + 1, last_ + 1) - penalty(coefficients), step, step.dot(gradient) / 2};
  }

 private:
  /// Appends a square matrix for some rows. Its lower triangle has the curvature, then a row with the
  /// gradient, and in the corner the log-likelihood.
  void add_up(const Logistic& model, Share rows, std::vector<double>& all) const {
    const std::size_t size = columns_.size() + 2;
    const std::size_t start = all.size();
    all.resize(start + size * size);
    double log_likelihood = 0;
    Panel<float> block;
    std::vector<float> products;
    for (std::size_t first = rows.first; first < rows.last; first += kBlockRows) {
      const std::size_t count = std::min<std::size_t>(kBlockRows, rows.last - first);
      reshape(block, size, count);
      float* deviations = block.row(size - 2);
      log_likelihood += weigh(model, {first, first + count}, deviations, block.row(size - 1));
      for (std::size_t column = 0; column < columns_.size(); ++column) {
        const Scale scale = scales_[column];
        const float* values = columns_[column].data() + first;
        float* weighed = block.row(column);
        for (std::size_t row = 0; row < count; ++row) weighed[row] = scale(values[row]) * deviations[row];
      }
      products.assign(size * size, 0);
      add_inner_products<float>(block, products.data());
      for (std::size_t entry = 0; entry < products.size(); ++entry) all[start + entry] += products[entry];
    }
    all.back() = log_likelihood;
  }

  /// Stores the deviation of each row's outcome, and its miss in that unit. Returns their log-likelihood.
  double weigh(const Logistic& model, Share rows, float* deviations, float* misses) const {
    const Buffer<double> log_odds = model.log_odds(columns_, rows);
    double loss = 0;
    double product = 1;
    for (std::size_t place = 0, row = rows.first; row < rows.last; ++place, ++row) {
      deviations[place] = misses[place] = 0;
      if (!options_.left_out.empty() && options_.left_out[row] != 0) continue;
      const double sum = log_odds[place] + (options_.offsets.empty() ? 0 : options_.offsets[row]);
      const double odds = std::exp(-std::abs(sum));
      const double likelier = 1 / (1 + odds);
      const double deviation = std::sqrt(std::max(odds * likelier * likelier, kLeastVariance));
      loss += std::max(links_[row] != 0 ? -sum : sum, 0.0);
      product *= 1 + odds;
      deviations[place] = static_cast<float>(deviation);
      misses[place] = static_cast<float>((links_[row] - (sum > 0 ? likelier : odds * likelier)) / deviation);
    }
    return -loss - std::log(product);
  }

  const Communicator& comm_;
  const Columns& columns_;
  Span<const std::uint8_t> links_;
  const LogisticOptions& options_;
  std::vector<Scale> scales_;
  Eigen::Index last_;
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

Scale scale_of(Span<const float> column) {
  const auto mean_of = [&](const auto& term) {
    double sum = 0;
    for (std::size_t first = 0; first < column.size(); first += kBlockRows) {
      const auto count = static_cast<Eigen::Index>(std::min(kBlockRows, column.size() - first));
      sum += term(Eigen::Map<const Eigen::ArrayXf>(column.data() + first, count)).sum();
    }
    return sum / static_cast<double>(column.size());
  };
  if (column.empty()) return {};
  // Taken from the first value, the mean of a constant column is exact.
  const auto mean =
      static_cast<float>(column[0] + mean_of([&](const auto& some) { return some - column[0]; }));
  const double variance = mean_of([&](const auto& some) { return (some - mean).square(); });
  return {mean, variance > 0 ? 1 / std::sqrt(variance) : 0};
}

Buffer<double> Logistic::log_odds(const Columns& columns, Share rows) const {
  Buffer<double> sums(rows.size(), intercept);
  for (std::size_t column = 0; column < weights.size(); ++column) {
    const double weight = weights[column];
    const float* values = columns[column].data() + rows.first;
    for (std::size_t row = 0; row < sums.size(); ++row) sums[row] += weight * values[row];
  }
  return sums;
}

LogisticFit fit_logistic(const Communicator& comm, const Columns& columns, Span<const std::uint8_t> links,
                         const LogisticOptions& options) {
  const Problem problem(comm, columns, links, options);
  Problem::Point point = problem.at(problem.coefficients_of(
      options.start != nullptr ? *options.start : plain_start(links, options.offsets)));
  for (int steps = 0; steps < kMostSteps && point.gain > kLeastGain; ++steps) {
    Problem::Point next = problem.at(point.coefficients + point.step);
    for (int halvings = 0; halvings < kMostHalvings && !(next.objective > point.objective); ++halvings)
      next = problem.at(point.coefficients + (point.step /= 2));
    if (!(next.objective > point.objective)) break;
    point = std::move(next);
  }
  if (point.gain >= 0 && point.gain <= kLeastGain) {
    point.coefficients += point.step;
    point.objective += point.gain;
  }
  return {problem.model_of(point.coefficients), point.objective + problem.penalty(point.coefficients)};
}

}  // namespace residua::learning
