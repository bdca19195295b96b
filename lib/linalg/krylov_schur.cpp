#include "linalg/krylov_schur.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>

#include "linalg/filter_design.hpp"
#include "linalg/krylov_iteration.hpp"

namespace residua {
namespace {

// The share of the tolerance left to the iteration; the rest is for rounding.
constexpr double kToleranceShare = 0.9;

/// The Ritz pairs of the filtered operator, largest first.
struct RitzPairs {
  SmallVector values;
  SmallMatrix vectors;    ///< In the coordinates of V.
  SmallMatrix residuals;  ///< In the coordinates of the residual block.

  RitzPairs() = default;
  explicit RitzPairs(const SmallMatrix& projected) {
    SmallEigenpairs pairs = symmetric_eigenpairs(projected.topRows(projected.cols()));
    values = std::move(pairs.values);
    vectors = std::move(pairs.vectors);
    residuals = projected.bottomRows(projected.rows() - projected.cols()) * vectors;
  }
};

/// A solver manager for Anasazi's iteration: it starts it, judges convergence and restarts it.
class Manager {
 public:
  Manager(Basis& basis, const ProblemShape& shape, const SolverPlan& plan, const EigenOptions& options)
      : basis_(basis),
        shape_(shape),
        plan_(plan),
        options_(options),
        count_(as_index(shape.count)),
        block_(as_index(plan.block_columns())),
        kept_(as_index(plan.kept_panels * plan.width)),
        iteration_(basis, {shape.rows, plan.block_panels, plan.most_panels}, 16 * basis.rounding(),
                   RandomKey(options.seed, "refills")) {}

  SolveOutcome run() {
    fill_start_block();
    projected_ = iteration_.begin();
    while (true) {
      iteration_.extend(projected_, filter_, [&](const SmallMatrix& projected) { return review(projected); });
      if (finished()) break;
      const std::optional<ChebyshevFilter> filter = choose_filter();
      filter ? start_again(*filter) : keep_leading_pairs();
    }
    form_vectors();
    return outcome_;
  }

 private:
  // An eigenvector that the start block hardly touches can stay hidden until the others have converged.
  // Leaning by at most 1 / sqrt(tolerance) keeps every one far above the tolerance. Given vectors get enough
  // noise that the spare columns, in the steps it takes to remove it, bring up any eigenvector that they
  // lack.
  void fill_start_block() {
    const std::size_t given =
        options_.start == nullptr
            ? 0
            : std::visit([](const auto& panel) { return panel.width; }, *options_.start);
    if (given > 0) basis_.load(*options_.start, plan_.block_panels);
    const double noise = std::min(1.0, 4 * shape_.tolerance * std::sqrt(static_cast<double>(shape_.rows)));
    for (std::size_t panel = 0; panel < plan_.block_panels; ++panel) {
      SmallVector kept = SmallVector::Zero(as_index(plan_.width));
      SmallVector added = SmallVector::Ones(as_index(plan_.width));
      for (std::size_t column = 0; column < plan_.width; ++column) {
        if (panel * plan_.width + column >= std::min(given, shape_.count)) break;
        kept[as_index(column)] = 1;
        added[as_index(column)] = noise;
      }
      basis_.add_noise(panel, kept, added, RandomKey(options_.seed, "start vectors").branch(panel),
                       std::max(1.0, 1 / std::sqrt(shape_.tolerance)));
    }
  }

  [[nodiscard]] bool filtered() const { return filter_.degree > 1; }

  [[nodiscard]] bool finished() const {
    return worst_residual_ <= kToleranceShare * shape_.tolerance ||
           (outcome_.products >= options_.max_products && ritz_.values.size() >= count_);
  }

  /// A bound on the relative residual that a pair would have if the solve ended now.
  [[nodiscard]] double residual_bound(Eigen::Index pair) const {
    if (pair >= ritz_.values.size() || (filtered() && ritz_.values[pair] <= 1)) return 1;
    const double value = filter_.inverse(ritz_.values[pair]);
    const double residual =
        ritz_.residuals.col(pair).norm() * (filtered() ? filter_.residual_gain(value) : 1);
    // Iterating below the noise of rounding would never end.
    if (residual <= basis_.rounding() * outcome_.norm) return 0;
    return std::min(1.0,
                    residual / (is_zero(basis_, value, outcome_.norm) ? outcome_.norm : std::abs(value)));
  }

  /// Takes stock after a step, and says whether the solve is over.
  bool review(const SmallMatrix& projected) {
    outcome_.products += plan_.block_columns() * static_cast<std::uint64_t>(filter_.degree);
    if (projected.cols() < count_) return false;
    ritz_ = RitzPairs(projected);
    const Eigen::Index last = ritz_.values.size() - 1;
    const double lowest = ritz_.values[last] - (filtered() ? 0 : 0.5 * ritz_.residuals.col(last).norm());
    if (!filtered() || lowest < -1.05) low_ = std::min(low_, filter_.inverse(lowest));
    outcome_.norm = std::max({outcome_.norm, std::abs(low_), std::abs(filter_.inverse(ritz_.values[0]))});
    worst_residual_ = 0;
    int converged = 0;
    for (Eigen::Index pair = 0; pair < count_; ++pair) {
      const double residual = residual_bound(pair);
      worst_residual_ = std::max(worst_residual_, residual);
      converged += residual <= shape_.tolerance ? 1 : 0;
    }
    options_.progress.status("solving", fmt::format("{} of {} eigenpairs, worst residual {:.1e}, {} products",
                                                    converged, count_, worst_residual_, outcome_.products));
    return finished();
  }

  [[nodiscard]] std::optional<ChebyshevFilter> choose_filter() const {
    const double target = ritz_.values[count_ - 1];
    if (filtered() && target <= 1) return std::nullopt;
    const double edge = filtered() ? std::max(1.0, ritz_.values[kept_ - 1]) : ritz_.values[kept_ - 1];
    const SpectrumEstimate spectrum{low_, filter_.inverse(edge), filter_.inverse(target),
                                    filter_.inverse(ritz_.values[0])};
    const FilterCosts costs{worst_residual_ / shape_.tolerance * 10, plan_.step_cost,
                            static_cast<double>(count_) / static_cast<double>(block_) * 1.0 + 0.5,
                            shape_.tolerance / (8 * basis_.rounding())};
    return better_filter(filter_, spectrum, costs);
  }

  /// Replaces the first panels by combinations of the basis, padded with zeros to a whole panel.
  void recombine(const SmallMatrix& coefficients) {
    const std::size_t outputs = plan_.panels_for(as_size(coefficients.cols()));
    SmallMatrix padded = SmallMatrix::Zero(coefficients.rows(), as_index(outputs * plan_.width));
    padded.leftCols(coefficients.cols()) = coefficients;
    basis_.transform(panel_range(0, plan_.panels_for(as_size(padded.rows()))), padded,
                     panel_range(0, outputs), {});
  }

  /// The Krylov-Schur restart.
  void keep_leading_pairs() {
    recombine(ritz_.vectors.leftCols(kept_));
    const std::size_t residual_panel = plan_.panels_for(as_size(projected_.cols()));
    for (std::size_t panel = 0; panel < plan_.block_panels; ++panel) {
      basis_.swap_panels(plan_.kept_panels + panel, residual_panel + panel);
    }
    projected_ = SmallMatrix::Zero(kept_ + block_, kept_);
    projected_.diagonal() = ritz_.values.head(kept_);
    projected_.bottomRows(block_) = ritz_.residuals.leftCols(kept_);
  }

  /// A new filter needs a new Krylov space. Its first block holds all the leading Ritz vectors, summed column
  /// by column where they outnumber it.
  void start_again(const ChebyshevFilter& filter) {
    SmallMatrix start = SmallMatrix::Zero(ritz_.vectors.rows(), block_);
    for (Eigen::Index pair = 0; pair < std::max(count_, block_); ++pair)
      start.col(pair % block_) += ritz_.vectors.col(pair);
    recombine(start);
    filter_ = filter;
    projected_ = iteration_.begin();
  }

  /// The residual block holds p(B) x - theta x, so one more pass of the filter over each Ritz vector is free.
  void form_vectors() {
    SmallMatrix coefficients = SmallMatrix::Zero(projected_.rows(), count_);
    coefficients.topRows(projected_.cols()) = ritz_.vectors.leftCols(count_);
    for (Eigen::Index pair = 0; pair < count_ && filtered(); ++pair) {
      auto column = coefficients.col(pair);
      if (ritz_.values[pair] > 1) column.tail(block_) = ritz_.residuals.col(pair) / ritz_.values[pair];
      const SmallVector overlaps = coefficients.leftCols(pair).transpose() * column;
      column = (column - coefficients.leftCols(pair) * overlaps).normalized();
    }
    recombine(coefficients);
  }

  Basis& basis_;
  const ProblemShape& shape_;
  const SolverPlan& plan_;
  const EigenOptions& options_;
  Eigen::Index count_;
  Eigen::Index block_;
  Eigen::Index kept_;
  KrylovIteration iteration_;
  ChebyshevFilter filter_;
  SmallMatrix projected_;
  RitzPairs ritz_;
  double low_ = std::numeric_limits<double>::infinity();
  double worst_residual_ = 1;
  SolveOutcome outcome_;
};

}  // namespace

bool is_zero(const Basis& basis, double value, double norm) {
  return std::abs(value) <= 32 * basis.rounding() * std::max(norm, basis.typical_mass());
}

SolveOutcome krylov_schur(Basis& basis, const ProblemShape& shape, const SolverPlan& plan,
                          const EigenOptions& options) {
  return Manager(basis, shape, plan, options).run();
}

}  // namespace residua
