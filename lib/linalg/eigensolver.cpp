#include "linalg/eigensolver.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/dense_solve.hpp"
#include "linalg/krylov_schur.hpp"
#include "linalg/panel_operator.hpp"

namespace residua {
namespace {

constexpr int kMostAttempts = 4;

/// An eigenpair as measured from its vector, in the basis's unit.
struct MeasuredPair {
  double value;
  double residual;  ///< Relative.
  double divisor;
  std::size_t column;
};

/// Takes each vector's Rayleigh quotient and residual from a fresh product. Largest first.
std::vector<MeasuredPair> measure(Basis& basis, std::size_t count, double norm) {
  const std::size_t width = basis.width();
  const Eigen::Index size = as_index(width);
  const std::size_t spare = (count + width - 1) / width;
  std::vector<MeasuredPair> pairs;
  for (std::size_t panel = 0; panel < spare; ++panel) {
    basis.apply({}, panel, spare);
    const SmallMatrix products = basis.inner_products({spare, panel});
    const SmallVector squares = products.bottomRows(size).diagonal().cwiseMax(basis.rounding());
    const SmallVector values = products.topRows(size).diagonal().cwiseQuotient(squares);
    SmallMatrix subtract(2 * size, size);
    subtract << SmallMatrix((-values).asDiagonal()), SmallMatrix::Identity(size, size);
    const SmallMatrix errors = basis.transform({panel, spare}, subtract, {spare}, {spare});
    for (Eigen::Index index = 0; index < size && pairs.size() < count; ++index) {
      const bool zero = is_zero(basis, values[index], norm);
      const double value = zero ? 0 : values[index];
      const double divisor = zero ? std::max(norm, basis.rounding()) : std::abs(value);
      const double error =
          std::hypot(std::sqrt(errors(index, index) / squares[index]), values[index] - value);
      pairs.push_back({value, error / divisor, divisor, pairs.size()});
    }
  }
  basis.truncate(spare);
  std::stable_sort(pairs.begin(), pairs.end(),
                   [](const auto& a, const auto& b) { return a.value > b.value; });
  return pairs;
}

/// Whether a block's worth of values cannot be told apart, so that more copies may exist, which would
/// displace the last value by more than the tolerance.
bool may_lack_copies(const std::vector<MeasuredPair>& pairs, std::size_t block, double tolerance) {
  for (std::size_t first = 0; first + block < pairs.size(); ++first) {
    const MeasuredPair& high = pairs[first];
    const MeasuredPair& low = pairs[first + block - 1];
    const double blur = tolerance * high.divisor;
    if (high.value - low.value <= blur && low.value - pairs.back().value > blur) return true;
  }
  return false;
}

/// Adds the eigenvalue 0 of the operator's empty rows where it belongs, and brings out the vectors.
Eigenpairs assemble(Basis& basis, std::vector<MeasuredPair> pairs, std::size_t count,
                    std::uint64_t inactive) {
  const auto negative =
      std::find_if(pairs.begin(), pairs.end(), [](const auto& pair) { return pair.value < 0; });
  pairs.insert(negative, std::min<std::uint64_t>(count, inactive), MeasuredPair{0, 0, 1, Basis::kInactive});
  pairs.resize(std::min(count, pairs.size()));
  Eigenpairs result;
  std::vector<std::size_t> columns;
  for (const MeasuredPair& pair : pairs) {
    result.values.push_back(pair.value * basis.unit());
    result.residuals.push_back(pair.residual);
    columns.push_back(pair.column);
  }
  result.vectors = basis.extract(columns);
  return result;
}

/// Thousands of products for each pair, and more on a graph so small that they take only seconds.
std::uint64_t default_product_limit(const ProblemShape& shape) {
  return std::max<std::uint64_t>(4000 * (shape.count + 16),
                                 50'000'000'000 / (shape.nonzeros + 4 * shape.rows + 20'000));
}

}  // namespace

Eigenpairs largest_eigenpairs(const SparseMatrix& matrix, const OperatorTerms& terms,
                              const EigenOptions& options) {
  const Communicator& comm = matrix.comm();
  ProblemShape shape;
  shape.rows = comm.sum<std::uint64_t>(active_rows(matrix, terms));
  shape.nonzeros = matrix.nonzeros();
  shape.count = std::min<std::uint64_t>(options.count, shape.rows);
  shape.tolerance = options.tolerance;
  shape.precision = precision_for(options.tolerance);
  shape.whole_block = options.start != nullptr;
  const std::uint64_t inactive = comm.sum<std::uint64_t>(matrix.held()) - shape.rows;
  const std::uint64_t limit = options.max_products > 0 ? options.max_products : default_product_limit(shape);

  EigenOptions attempt = options;
  Eigenpairs result;
  std::uint64_t products = 0;
  for (int tries = 1;; ++tries) {
    const SolverPlan plan = plan_solve(shape);
    const bool dense = shape.rows <= 2 * (plan.most_panels + plan.block_panels) * plan.width;
    const auto basis = dense ? Basis::create(matrix, terms, Precision::full, 8)
                             : Basis::create(matrix, terms, shape.precision, plan.width);
    attempt.max_products = limit - products;
    SolveOutcome outcome;
    if (shape.count > 0)
      outcome = dense ? dense_solve(comm, *basis, shape) : krylov_schur(*basis, shape, plan, attempt);
    const std::vector<MeasuredPair> pairs = measure(*basis, shape.count, outcome.norm);
    products += outcome.products + shape.count;

    result = assemble(*basis, pairs, options.count, inactive);
    result.products = products;
    // What is zero to single precision may not be to double.
    const bool trust_zero = dense || shape.precision == Precision::full;
    const bool accurate = std::all_of(pairs.begin(), pairs.end(), [&](const MeasuredPair& pair) {
      return pair.residual <= options.tolerance && (trust_zero || pair.value != 0);
    });
    const bool complete = dense || !may_lack_copies(pairs, plan.block_columns(), options.tolerance);
    result.converged = accurate && complete;
    if (result.converged || dense || products >= limit || tries == kMostAttempts) return result;

    // Rounding spoiled the vectors, or the block was too narrow. Inaccurate vectors are still a good start.
    attempt.seed = mix_bits(attempt.seed + 1);
    attempt.start = complete ? &result.vectors : nullptr;
    shape.whole_block = true;
    if (!accurate) {
      shape.tolerance /= shape.precision == Precision::full ? 4 : 1;
      shape.precision = Precision::full;
    }
  }
}

}  // namespace residua
