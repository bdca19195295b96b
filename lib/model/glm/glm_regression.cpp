#include "model/glm/glm_regression.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "linalg/small_matrix.hpp"

namespace residua {
namespace {

constexpr int kMostSteps = 200;
constexpr int kMostHalvings = 60;
constexpr std::size_t kBlockRows = 256;

/// The fit ends when a step would move the coefficients by less than the root of this, in standard errors.
constexpr double kSettled = 1e-10;

/// A term is aliased when the others leave less than this share of its sum of squares.
constexpr double kAliased = 1e-10;

/// The model at some coefficients, with the intercepts that match each group's volume.
struct Point {
  SmallVector coefficients;
  std::vector<double> sums;  ///< Of exp(x'b), for each group.
  Buffer<double> expected;
  double log_likelihood = 0;
};

struct Derivatives {
  SmallVector gradient;
  SmallMatrix information;  ///< Its lower triangle.
  SmallVector squares;      ///< Its diagonal before the groups' intercepts take their part.
  SmallMatrix means;        ///< Terms by groups.
};

template <class Dense>
void sum_over_ranks(const Communicator& comm, Dense& values) {
  Span<double> all(values.data(), as_size(values.size()));
  comm.sum_each(all);
}

Eigen::Map<const SmallVector> slice(const Buffer<double>& values, std::size_t first, std::size_t count) {
  return {values.data() + first, as_index(count)};
}

/// The likelihood with the intercepts profiled out. It is concave.
class Likelihood {
 public:
  Likelihood(const Communicator& comm, const Design& design)
      : comm_(comm), design_(design), terms_(as_index(design.terms.size())), volumes_(design.groups) {
    for (std::size_t row = 0; row < rows(); ++row) volumes_[design.group[row]] += design.strength[row];
    comm.sum_each(volumes_);
  }

  /// Collective. The likelihood is minus infinity where the exponentials leave the range of a double.
  void evaluate(Point& point) const {
    point.expected.resize(rows());
    point.sums.assign(design_.groups, 0);
    double matched = 0;
    for (std::size_t row = 0; row < rows(); ++row) {
      const double predictor = predict(row, point.coefficients);
      matched += design_.strength[row] * predictor;
      point.sums[design_.group[row]] += point.expected[row] = std::exp(predictor);
    }
    comm_.sum_each(point.sums);
    point.log_likelihood = comm_.sum(matched);
    std::vector<double> intercepts(design_.groups);
    for (std::size_t group = 0; group < volumes_.size(); ++group) {
      if (volumes_[group] == 0) continue;
      intercepts[group] = volumes_[group] / point.sums[group];
      point.log_likelihood -= volumes_[group] * std::log(point.sums[group]);
    }
    for (std::size_t row = 0; row < rows(); ++row) point.expected[row] *= intercepts[design_.group[row]];
    if (!std::isfinite(point.log_likelihood)) point.log_likelihood = -HUGE_VAL;
  }

  /// Collective.
  [[nodiscard]] Derivatives differentiate(const Point& point) const {
    Derivatives sums{SmallVector::Zero(terms_),
                     SmallMatrix::Zero(terms_, terms_),
                     {},
                     SmallMatrix::Zero(terms_, design_.groups)};
    for (std::size_t first = 0; first < rows(); first += kBlockRows) {
      const std::size_t count = std::min(kBlockRows, rows() - first);
      add_numbers(point, first, count, sums);
      for (std::size_t row = first; row < first + count; ++row) add_indicators(point, row, sums);
    }
    sum_over_ranks(comm_, sums.gradient);
    sum_over_ranks(comm_, sums.information);
    sum_over_ranks(comm_, sums.means);
    sums.squares = sums.information.diagonal();
    for (Eigen::Index group = 0; group < sums.means.cols(); ++group) centre_group(group, sums);
    return sums;
  }

 private:
  [[nodiscard]] std::size_t rows() const { return design_.vertices.size(); }

  [[nodiscard]] double predict(std::size_t row, const SmallVector& coefficients) const {
    double sum = 0;
    for (std::size_t term = 0; term < design_.numbers.size(); ++term) {
      sum += design_.numbers[term][row] * coefficients[as_index(term)];
    }
    for (const Buffer<std::uint32_t>& terms : design_.indicators) {
      if (terms[row] != Design::kNoTerm) sum += coefficients[terms[row]];
    }
    return sum;
  }

  void add_numbers(const Point& point, std::size_t first, std::size_t count, Derivatives& sums) const {
    const auto expected = slice(point.expected, first, count);
    SmallVector weighted(as_index(count));
    for (std::size_t term = 0; term < design_.numbers.size(); ++term) {
      const auto values = slice(design_.numbers[term], first, count);
      weighted = values.cwiseProduct(expected);
      sums.gradient[as_index(term)] += values.dot(slice(design_.strength, first, count) - expected);
      for (std::size_t other = 0; other <= term; ++other) {
        sums.information(as_index(term), as_index(other)) +=
            weighted.dot(slice(design_.numbers[other], first, count));
      }
      for (std::size_t row = 0; row < count; ++row) {
        sums.means(as_index(term), design_.group[first + row]) += weighted[as_index(row)];
      }
    }
  }

  void add_indicators(const Point& point, std::size_t row, Derivatives& sums) const {
    const double expected = point.expected[row];
    for (std::size_t attribute = 0; attribute < design_.indicators.size(); ++attribute) {
      const std::uint32_t term = design_.indicators[attribute][row];
      if (term == Design::kNoTerm) continue;
      sums.gradient[term] += design_.strength[row] - expected;
      sums.means(term, design_.group[row]) += expected;
      for (std::size_t other = 0; other < design_.numbers.size(); ++other) {
        sums.information(term, as_index(other)) += expected * design_.numbers[other][row];
      }
      for (std::size_t earlier = 0; earlier <= attribute; ++earlier) {
        const std::uint32_t other = design_.indicators[earlier][row];
        if (other != Design::kNoTerm) sums.information(term, other) += expected;
      }
    }
  }

  /// Turns a group's sums into means, and takes its intercept's part out of the information.
  void centre_group(Eigen::Index group, Derivatives& sums) const {
    const double volume = volumes_[as_size(group)];
    if (volume == 0) return;
    auto means = sums.means.col(group);
    means /= volume;
    for (Eigen::Index term = 0; term < terms_; ++term) {
      if (means[term] == 0) continue;
      sums.information.col(term).tail(terms_ - term) -= volume * means[term] * means.tail(terms_ - term);
    }
  }

  const Communicator& comm_;
  const Design& design_;
  Eigen::Index terms_;
  std::vector<double> volumes_;
};

/// Replaces the information by its Cholesky factor, taking the terms in order and without pivoting, so that
/// of two collinear terms it is the later that is marked as aliased. An aliased term gets a row and column of
/// the identity and no gradient.
void factor_in_order(Derivatives& at, std::vector<bool>& aliased) {
  constexpr Eigen::Index kPanel = 64;
  SmallMatrix& matrix = at.information;
  const Eigen::Index size = matrix.rows();
  for (Eigen::Index first = 0; first < size; first += kPanel) {
    const Eigen::Index width = std::min(kPanel, size - first);
    matrix.block(first, first, size - first, width).noalias() -=
        matrix.block(first, 0, size - first, first) * matrix.block(first, 0, width, first).transpose();
    for (Eigen::Index term = first; term < first + width; ++term) {
      auto column = matrix.col(term).tail(size - term);
      for (Eigen::Index earlier = first; earlier < term; ++earlier) {
        column -= matrix(term, earlier) * matrix.col(earlier).tail(size - term);
      }
      if (!aliased[as_size(term)] && column[0] > kAliased * at.squares[term]) {
        column /= std::sqrt(column[0]);
        continue;
      }
      aliased[as_size(term)] = true;
      column.setZero();
      matrix.row(term).setZero();
      matrix(term, term) = 1;
      at.gradient[term] = 0;
    }
  }
}

SmallVector newton_step(const Derivatives& at) {
  const auto lower = at.information.triangularView<Eigen::Lower>();
  return lower.transpose().solve(lower.solve(at.gradient));
}

/// Collective. Takes as much of the step as does not lower the likelihood by more than rounding could.
bool advance(const Likelihood& likelihood, SmallVector step, Point& point, Point& trial) {
  const double floor = point.log_likelihood - 1e-11 * std::abs(point.log_likelihood);
  for (int halvings = 0; halvings < kMostHalvings; ++halvings, step /= 2) {
    trial.coefficients = point.coefficients + step;
    likelihood.evaluate(trial);
    if (trial.log_likelihood >= floor) {
      std::swap(point, trial);
      return true;
    }
  }
  return false;
}

/// Collective. Moves to the terms' own guesses if those are better, which saves steps when there are many
/// terms.
bool try_guesses(const Likelihood& likelihood, const Design& design, const std::vector<bool>& aliased,
                 Point& point) {
  Point guess{point.coefficients, {}, {}};
  for (std::size_t term = 0; term < aliased.size(); ++term) {
    guess.coefficients[as_index(term)] = aliased[term] ? 0 : design.terms[term].guess;
  }
  if (guess.coefficients.isZero()) return false;
  likelihood.evaluate(guess);
  if (guess.log_likelihood <= point.log_likelihood) return false;
  point = std::move(guess);
  return true;
}

Regression conclude(Point point, const Derivatives& at, std::vector<bool> aliased) {
  const Eigen::Index size = at.gradient.size();
  Regression result;
  result.coefficients.assign(point.coefficients.begin(), point.coefficients.end());
  for (const double sum : point.sums) result.log_sums.push_back(std::log(sum));
  result.means.assign(at.means.data(), at.means.data() + at.means.size());
  result.root.resize(as_size(size * size));
  Eigen::Map<SmallMatrix> root(result.root.data(), size, size);
  for (Eigen::Index term = 0; term < size; ++term) root(term, term) = aliased[as_size(term)] ? 0 : 1;
  at.information.triangularView<Eigen::Lower>().solveInPlace(root);
  result.aliased = std::move(aliased);
  result.expected = std::move(point.expected);
  return result;
}

}  // namespace

double Regression::variance(const std::vector<double>& combination) const {
  const Eigen::Index size = as_index(coefficients.size());
  return (Eigen::Map<const SmallMatrix>(root.data(), size, size) *
          Eigen::Map<const SmallVector>(combination.data(), size))
      .squaredNorm();
}

double Regression::variance(std::size_t term) const {
  const std::size_t size = coefficients.size();
  return Eigen::Map<const SmallVector>(&root[term * size], as_index(size)).squaredNorm();
}

Regression regress_strengths(const Communicator& comm, const Design& design) {
  const Likelihood likelihood(comm, design);
  std::vector<bool> aliased(design.terms.size());
  Point point{SmallVector::Zero(as_index(aliased.size())), {}, {}};
  likelihood.evaluate(point);
  Point trial;
  for (int steps = 0; steps < kMostSteps; ++steps) {
    Derivatives at = likelihood.differentiate(point);
    factor_in_order(at, aliased);
    if (steps == 0 && try_guesses(likelihood, design, aliased, point)) continue;
    const SmallVector step = newton_step(at);
    if (!comm.any(step.dot(at.gradient) > kSettled))
      return conclude(std::move(point), at, std::move(aliased));
    if (!advance(likelihood, step, point, trial)) break;
  }
  throw SharedError(ExitCode::not_converged,
                    "the GLM's fit did not converge; look for extreme values among the --covariates");
}

}  // namespace residua
