#include "linalg/eigensolver.hpp"

#include <algorithm>
#include <cmath>

#include "linalg/dense_solve.hpp"
#include "linalg/krylov_schur.hpp"
#include "linalg/panel_operator.hpp"

namespace residua {
namespace {

constexpr int kMostAttempts = 3;

/// Whether a block's worth of values cannot be told apart, so that more copies may exist, which would
/// displace the last value by more than the tolerance.
bool may_lack_copies(const std::vector<MeasuredPair>& pairs, std::size_t block, double tolerance) {
  for (std::size_t first = 0; first + block < pairs.size(); ++first) {
    const MeasuredPair& high = pairs[first];
    const MeasuredPair& low = pairs[first + block - 1];
    // Copies agree far within the tolerance: a value's error is of second order in its residual.
    const double residual = std::max(high.residual, low.residual);
    const double blur = std::min(tolerance / 8, std::max(4 * residual * residual, 1e-5));
    const bool displaces = low.value - pairs.back().value > tolerance * high.divisor;
    if (high.value - low.value <= blur * high.divisor && displaces) return true;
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

Banding banding_for(const EigenOptions& options) {
  const Precision precision = precision_for(options.tolerance);
  return {panel_width_for(options.count, precision, false) * bytes_of(precision), 0};
}

Eigenpairs largest_eigenpairs(const SparseMatrix& matrix, const OperatorTerms& terms,
                              const EigenOptions& options) {
  const Communicator& comm = matrix.comm();
  ProblemShape shape;
  shape.rows = comm.sum<std::uint64_t>(active_rows(matrix, terms));
  shape.nonzeros = matrix.nonzeros();
  shape.count = std::min<std::uint64_t>(options.count, shape.rows);
  shape.tolerance = options.tolerance;
  shape.precision = precision_for(options.tolerance);

  const std::uint64_t inactive = comm.sum<std::uint64_t>(matrix.held()) - shape.rows;
  const std::uint64_t limit = options.max_products > 0 ? options.max_products : default_product_limit(shape);

  EigenOptions changed = options;
  Eigenpairs result;
  std::uint64_t products = 0;
  for (int tries = 1;; ++tries) {
    const SolverPlan plan = plan_solve(shape);
    const bool dense = shape.rows <= 2 * (plan.most_panels + plan.block_panels) * plan.width;
    const auto basis = dense ? Basis::create(matrix, terms, Precision::full, 8)
                             : Basis::create(matrix, terms, shape.precision, plan.width);
    changed.max_products = limit - products;
    Attempt attempt;
    if (shape.count > 0) {
      attempt = dense ? dense_solve(comm, *basis, shape) : krylov_schur(*basis, shape, plan, changed);
    }
    const std::vector<MeasuredPair>& pairs = attempt.pairs;
    products += attempt.products;

    basis->truncate(divide_up(shape.count, basis->width()));
    result = assemble(*basis, pairs, options.count, inactive);
    result.products = products;
    // What is zero to single precision may not be to double.
    const bool trust_zero = dense || shape.precision == Precision::full;
    const bool accurate = std::all_of(pairs.begin(), pairs.end(), [&](const MeasuredPair& pair) {
      return pair.residual <= options.tolerance && (trust_zero || pair.value != 0);
    });
    const bool complete = dense || !may_lack_copies(pairs, plan.block_columns(), options.tolerance);
    result.converged = accurate && complete;
    if (result.converged && tries == 1) result.spectrum = attempt.spectrum;
    if (result.converged || dense || products >= limit || tries == kMostAttempts) return result;

    // Rounding spoiled the vectors, or the block was too narrow. Inaccurate vectors are still a good start.
    changed.seed = mix_bits(changed.seed + 1);
    changed.start = complete ? &result.vectors : nullptr;
    changed.spectrum.reset();
    shape.whole_block = true;
    if (!accurate) shape.precision = Precision::full;
  }
}

}  // namespace residua
