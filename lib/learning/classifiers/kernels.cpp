#include <Eigen/Cholesky>
#include <array>

#include "learning/classifiers/distances.hpp"
#include "linalg/small_matrix.hpp"

// The two classifiers whose margin is a weighted sum of Gaussians round some centres.
namespace residua::learning {
namespace {

constexpr std::size_t kRbfCentres = 64;
constexpr std::size_t kSvmCentres = 128;
constexpr std::size_t kPointsForEachCentre = 8;
constexpr int kMeansRounds = 5;
constexpr int kMostSvmRounds = 12;
constexpr double kRidge = 0.01;
/// What the square of the SVM's norm costs, beside that of a point's shortfall from the margin.
constexpr double kSvmPenalty = 1;

/// A Gaussian of a squared distance in this many dimensions.
float kernel(float square, std::size_t width) {
  return std::exp(square * (-0.5F / static_cast<float>(width)));
}

/// The constant is left out, since the calibration has one.
std::vector<float> margins(const Parameters& parameters, Points points) {
  const Points centres = centres_in(parameters, points.width);
  const float* weights = centres.data + centres.size();
  std::vector<float> all(points.rows);
  for_each_point(points, centres, [&](std::size_t row, Span<const float> squares) {
    double sum = 0;
    for (std::size_t centre = 0; centre < centres.rows; ++centre)
      sum += double{weights[centre]} * kernel(squares[centre], points.width);
    all[row] = static_cast<float>(sum);
  });
  return all;
}

/// Points at even steps from a random one.
Panel<float> draw_centres(Points points, std::size_t most, RandomKey key) {
  Panel<float> centres(std::min(most, 1 + points.rows / kPointsForEachCentre), points.width);
  const std::size_t start = key.stream(0).below(points.rows);
  for (std::size_t centre = 0; centre < centres.rows; ++centre)
    std::copy_n(points.row((start + centre * points.rows / centres.rows) % points.rows), points.width,
                centres.row(centre));
  return centres;
}

/// A round of Lloyd's k-means.
void move_to_means(Points points, Panel<float>& centres) {
  std::vector<float> sums(centres.values.size());
  std::vector<float> counts(centres.rows);
  for_each_point(points, centres, [&](std::size_t row, Span<const float> squares) {
    const auto nearest =
        static_cast<std::size_t>(std::min_element(squares.begin(), squares.end()) - squares.begin());
    ++counts[nearest];
    for (std::size_t column = 0; column < points.width; ++column)
      sums[nearest * points.width + column] += points.row(row)[column];
  });
  for (std::size_t entry = 0; entry < sums.size(); ++entry) {
    const float count = counts[entry / points.width];
    if (count > 0) centres.values[entry] = on_grid(sums[entry] / count);
  }
}

/// Least squares of the classes, as -1 and 1, on the kernels and a constant, over a changing set of points.
class KernelFit {
 public:
  KernelFit(Points points, Span<const std::uint8_t> links, Points centres)
      : centres_(centres),
        terms_(points.rows, centres.rows + 2),
        counted_(points.rows, false),
        products_(SmallMatrix::Zero(as_index(terms_.width), as_index(terms_.width))),
        weights_(SmallVector::Zero(as_index(centres.rows + 1))) {
    for_each_point(points, centres, [&](std::size_t row, Span<const float> squares) {
      double* terms = terms_.row(row);
      for (const float square : squares) *terms++ = kernel(square, points.width);
      terms[0] = 1;
      terms[1] = links[row] != 0 ? 1 : -1;
    });
  }

  /// Fits the points that are short of a margin of 1, which at first are all. Returns whether that set
  /// changed.
  bool refit(const SmallMatrix& penalty) {
    std::array<Buffer<double>, 2> changed;  // The terms of the points that leave the set, and that join it.
    for (std::size_t row = 0; row < terms_.rows; ++row) {
      const double* terms = terms_.row(row);
      const bool is_short =
          terms[weights_.size()] * weights_.dot(SmallVector::Map(terms, weights_.size())) < 1;
      if (is_short == counted_[row]) continue;
      counted_[row] = is_short;
      Buffer<double>& list = changed[is_short ? 1 : 0];
      list.insert(list.end(), terms, terms + terms_.width);
    }
    for (const std::size_t joins : {0U, 1U}) {
      const Rows<double> rows(changed[joins].data(), changed[joins].size() / terms_.width, terms_.width);
      multiply(rows, rows, Transpose::left, products_.data(), joins == 1 ? 1.0 : -1.0, 1.0);
    }
    SmallMatrix normal = products_.topLeftCorner(weights_.size(), weights_.size());
    normal.topLeftCorner(penalty.rows(), penalty.cols()) += penalty;
    normal.diagonal().array() += kRidge;
    weights_ = normal.ldlt().solve(SmallVector(products_.col(weights_.size()).head(weights_.size())));
    return !changed[0].empty() || !changed[1].empty();
  }

  [[nodiscard]] Parameters parameters() const {
    Parameters all(centres_.data, centres_.data + centres_.size());
    for (const double weight : weights_.head(weights_.size() - 1)) all.push_back(static_cast<float>(weight));
    return all;
  }

 private:
  Points centres_;
  Precise terms_;  ///< For each point: its kernels, a 1 and its class.
  std::vector<bool> counted_;
  SmallMatrix products_;  ///< Of the terms of the counted points.
  SmallVector weights_;
};

Parameters train_rbf(Points points, Span<const std::uint8_t> links, RandomKey key) {
  Panel<float> centres = draw_centres(points, kRbfCentres, key);
  for (int round = 0; round < kMeansRounds; ++round) move_to_means(points, centres);
  KernelFit fit(points, links, centres);
  fit.refit({});
  return fit.parameters();
}

/// Newton's method for the squared hinge loss, with only the centres as support vectors.
Parameters train_svm(Points points, Span<const std::uint8_t> links, RandomKey key) {
  const Panel<float> centres = draw_centres(points, kSvmCentres, key);
  SmallMatrix norm(centres.rows, centres.rows);
  for_each_point(centres, centres, [&](std::size_t row, Span<const float> squares) {
    for (std::size_t other = 0; other < squares.size(); ++other)
      norm(as_index(other), as_index(row)) = kSvmPenalty * kernel(squares[other], points.width);
  });
  KernelFit fit(points, links, centres);
  for (int round = 0; round < kMostSvmRounds && fit.refit(norm); ++round) continue;
  return fit.parameters();
}

}  // namespace

const Method kRbfNetwork = {train_rbf, margins};
const Method kSvm = {train_svm, margins};

}  // namespace residua::learning
