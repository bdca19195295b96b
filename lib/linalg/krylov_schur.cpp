#include "linalg/krylov_schur.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "linalg/krylov_iteration.hpp"
#include "linalg/orthonormalize.hpp"
#include "linalg/probe.hpp"
#include "linalg/start_block.hpp"

namespace residua {
namespace {

constexpr double kInfinity = std::numeric_limits<double>::infinity();

// The error that a filter's range multiplies, in roundings of one entry.
constexpr double kFilterError = 8;

// Where the spectrum has gaps, the bound on a filtered residual is usually this much too high or more.
constexpr double kBoundExcess = 2.5;

// A solve is stuck if a measured residual is more than this share of the one before.
constexpr double kLeastProgress = 0.8;

// Beyond these, a solve counts as long.
constexpr int kHighestDriftingDegree = 7;
constexpr int kMostDriftingRestarts = 7;

// A known spectrum is tried if the operator's typical row sum is within this factor of the one probed.
constexpr double kSimilarMass = 1.15;

// Its filter is cut at a share of the last wanted value.
constexpr double kKnownCut = 0.7;
constexpr double kKnownFlatCut = 0.95;

// The next solve counts on this share of the excess that one has met, up to a limit.
constexpr double kTrustedExcess = 0.8;
constexpr double kMostExcess = 4;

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
        drift_(plan.width, basis.rounding(), RandomKey(options.seed, "drift")),
        iteration_(basis, {shape.rows, plan.block_panels, plan.most_panels}, drift_,
                   RandomKey(options.seed, "refills")),
        goal_(shape.tolerance) {}

  Attempt run() {
    begin();
    if (!skip_probe()) probe();
    for (double worst_before = kInfinity;;) {
      converge();
      const std::size_t first_panel = form_vectors();
      std::vector<MeasuredPair> pairs = measure_vectors(first_panel);
      const double worst = worst_residual(pairs);
      const bool stuck = worst > kLeastProgress * worst_before || estimate_ == 0;
      if (worst <= shape_.tolerance || stuck || out_of_products()) {
        if (worst > shape_.tolerance && !out_of_products() && polish(first_panel, pairs))
          pairs = measure_vectors(first_panel);
        for (std::size_t panel = 0; panel < plan_.panels_for(shape_.count); ++panel) {
          basis_.swap_panels(panel, first_panel + panel);
        }
        return {pairs, products_, learnt(pairs)};
      }
      goal_ = estimate_ * shape_.tolerance / worst / 2;
      worst_before = worst;
    }
  }

 private:
  [[nodiscard]] bool filtered() const { return filter_.degree > 1; }
  [[nodiscard]] bool has_all_pairs() const { return projected_.cols() >= count_; }
  [[nodiscard]] bool out_of_products() const { return has_all_pairs() && products_ >= options_.max_products; }
  [[nodiscard]] bool finished() const { return estimate_ <= goal_ || out_of_products(); }

  [[nodiscard]] bool is_full(const SmallMatrix& projected) const {
    return as_size(projected.cols()) == plan_.most_panels * plan_.width;
  }
  [[nodiscard]] bool is_clear_of_damping() const {
    return ritz_.size() >= count_ && ritz_.values[count_ - 1] > kClearOfDamping;
  }

  void begin() {
    fill_start_block(basis_, shape_, plan_, options_);
    begin_with({});
  }

  void begin_with(const ChebyshevFilter& filter) {
    filter_ = filter;
    drift_.clear();
    projected_ = iteration_.begin();
    estimate_ = estimate_at_restart_ = kInfinity;
  }

  /// Starts with the filter that a known spectrum calls for. If that proves wrong, it leaves the solve as it
  /// found it.
  bool skip_probe() {
    if (!options_.spectrum) return false;
    const KnownSpectrum known = options_.spectrum->times(1 / basis_.unit());
    const double mass = basis_.typical_mass();
    if (std::max(mass, known.mass) > kSimilarMass * std::min(mass, known.mass)) return false;
    const double cut = (known.flat ? kKnownFlatCut : kKnownCut) * known.target;
    const std::optional<ChebyshevFilter> filter =
        first_filter({known.low, cut, known.target, known.top}, known.flat, costs());
    if (!filter) return false;
    const double reach = std::max((*filter)(known.top), -(*filter)(known.outlier));
    if (reach > costs().most_range * (*filter)(known.target) || !filter_start(*filter, 2 * reach))
      return false;
    low_ = known.low;
    goal_ *= known.excess;
    iterate([&] { return is_clear_of_damping(); });
    if (is_clear_of_damping() || out_of_products()) {
      known_ = known;
      return true;
    }
    low_ = kInfinity;
    norm_ = 0;
    goal_ = shape_.tolerance;
    begin();
    return false;
  }

  /// Passes the start block through the filter, unless that lengthens it by more than `most`. The pass does
  /// the work of a first step, and shows an eigenvalue that has run far out before it can overflow.
  bool filter_start(const ChebyshevFilter& filter, double most) {
    basis_.apply(filter, 0, 1);
    products_ += plan_.width * static_cast<std::uint64_t>(filter.degree);
    if (!(basis_.inner_products({1}).diagonal().array() <= most * most).all()) return false;
    basis_.swap_panels(0, 1);
    begin_with(filter);
    return true;
  }

  [[nodiscard]] std::optional<KnownSpectrum> learnt(const std::vector<MeasuredPair>& pairs) const {
    if (!known_) return std::nullopt;
    KnownSpectrum known = *known_;
    known.outlier = std::min(known.outlier, low_);
    known.target = pairs.back().value;
    known.top = pairs.front().value;
    const double worst = worst_residual(pairs);
    if (worst > 0) known.excess = std::clamp(kTrustedExcess * estimate_ / worst, 1.0, kMostExcess);
    return known.times(basis_.unit());
  }

  void probe() {
    const auto complete = [&] { return ritz_.size() >= kProbeSteps * block_; };
    iteration_.extend(projected_, filter_, [&](const SmallMatrix& projected) {
      count_step();
      review(projected);
      pause(projected);
      return finished() || complete();
    });
    if (finished() || !complete()) return;
    const Probe found = read_probe(ritz_, count_, shape_.tolerance);
    const std::optional<ChebyshevFilter> filter = first_filter(found.spectrum, found.flat, costs());
    if (!filter) return;
    low_ = found.spectrum.low;
    known_ = {basis_.typical_mass(), low_, ritz_.values[ritz_.last()], 0, 0, 1, found.flat};
    if (!found.flat) goal_ *= kBoundExcess;
    if (found.outlier_filter) lift_lowest_pair(*found.outlier_filter, filter->centre);
    start_again(*filter, block_);
  }

  void lift_lowest_pair(const ChebyshevFilter& refine, double destination) {
    const std::size_t rough = plan_.panels_for(as_size(projected_.cols()));
    const double value = ritz_.values[ritz_.last()];
    recombine(ritz_.vectors.col(ritz_.last()) / refine(value), rough);
    basis_.apply(refine, rough, rough + 1);
    products_ += plan_.width * static_cast<std::uint64_t>(refine.degree);
    lift_ = (destination - value) / basis_.inner_products({rough + 1})(0, 0);
    basis_.choose_lift(rough + 1);
    basis_.set_lift(lift_);
  }

  /// Extends the basis until it is full, the solve has finished or there is `enough`.
  template <class Enough>
  void iterate(const Enough& enough) {
    if (is_full(projected_)) return;
    iteration_.extend(projected_, filter_, [&](const SmallMatrix& projected) {
      if (count_step() || is_full(projected)) review(projected);
      pause(projected);
      return finished() || enough();
    });
  }

  void converge() {
    while (!finished()) {
      iterate([] { return false; });
      if (finished()) return;
      const std::optional<ChebyshevFilter> filter = choose_filter();
      filter ? start_again(*filter, count_) : keep_leading_pairs();
    }
  }

  /// The relative residual that a pair would have if the solve ended now; in exact arithmetic, a bound.
  [[nodiscard]] double estimate_residual(Eigen::Index pair) const {
    if (pair >= ritz_.size() || (filtered() && ritz_.values[pair] <= 1)) return 1;
    const double value = filter_.inverse(ritz_.values[pair]);
    const double residual = ritz_.residual(pair) * (filtered() ? filter_.residual_gain(value, low_) : 1);
    // Iterating below the noise of rounding would never end.
    if (residual <= basis_.rounding() * norm_) return 0;
    return std::min(
        1.0, residual / (is_zero(basis_, value, norm_) ? zero_divisor(basis_, norm_) : std::abs(value)));
  }

  /// Counts a step, and says whether a review is due. On a small graph one costs more than many steps.
  bool count_step() {
    products_ += plan_.block_columns() * static_cast<std::uint64_t>(filter_.degree);
    unreviewed_cost_ += filter_.degree + plan_.step_cost;
    return unreviewed_cost_ >= 4 * plan_.review_cost || out_of_products();
  }

  void review(const SmallMatrix& projected) {
    unreviewed_cost_ = 0;
    ritz_ = RitzPairs(projected);
    const double lowest = filtered() ? ritz_.values[ritz_.last()] : ritz_.reach_below(ritz_.last());
    if (!filtered() || lowest < -1) low_ = std::min(low_, filter_.inverse(lowest));
    norm_ = std::max({norm_, -filter_.inverse(ritz_.values[ritz_.last()]), filter_.inverse(ritz_.values[0])});
    allow_drift();
    estimate_ = has_all_pairs() ? 0 : kInfinity;
    int converged = 0;
    for (Eigen::Index pair = 0; pair < count_; ++pair) {
      const double residual = estimate_residual(pair);
      estimate_ = std::max(estimate_, residual);
      converged += residual <= goal_ ? 1 : 0;
    }
    options_.progress.status("solving", fmt::format("{} of {} eigenpairs, worst residual {:.1e}, {} products",
                                                    converged, count_, std::min(estimate_, 1.0), products_));
  }

  /// An overlap with another eigenvector adds to a residual, times the distance between their values, and no
  /// later step takes that away. So a long solve, whose restarts each add their part, is allowed none.
  void allow_drift() {
    if (ritz_.size() < count_ || plan_.block_panels > 1 || (filtered() && ritz_.values[count_ - 1] <= 1))
      return;
    const bool is_long = filter_.degree > kHighestDriftingDegree || restarts_ > kMostDriftingRestarts;
    drift_.allow(is_long ? 0 : shape_.tolerance * filter_.inverse(ritz_.values[count_ - 1]) / norm_);
  }

  void pause(const SmallMatrix& projected) {
    if (!options_.on_pause || projected.cols() < count_) return;
    options_.on_pause([&] {
      const std::size_t spare = plan_.panels_for(as_size(projected.rows()));
      recombine(RitzPairs(projected).vectors.leftCols(count_), spare);
      std::vector<std::size_t> columns(shape_.count);
      std::iota(columns.begin(), columns.end(), spare * plan_.width);
      Vectors estimates = basis_.extract(columns);
      basis_.truncate(spare);
      return estimates;
    });
  }

  [[nodiscard]] FilterCosts costs() const {
    const auto cycle_steps =
        static_cast<double>(plan_.most_panels - plan_.kept_panels) / static_cast<double>(plan_.block_panels);
    FilterCosts costs{};
    costs.reduction = estimate_ / goal_;
    costs.recent_rate = std::log(estimate_at_restart_ / estimate_) / cycle_steps;
    costs.step = plan_.step_cost;
    // Vectors that share a column of the new block take most of a solve to come apart again.
    costs.setback = (count_ > block_ ? 0.3 : estimate_) / goal_;
    costs.restart_steps = static_cast<double>(count_) / static_cast<double>(block_) + 0.5;
    costs.least_width = 1e4 * basis_.rounding() * std::max(norm_, basis_.typical_mass());
    costs.most_range = shape_.tolerance / (kFilterError * basis_.rounding());
    costs.most_degree = kInfinity;
    // Every wanted vector passes through the filter at least once. Given vectors leave no cause to overspend.
    if (options_.start != nullptr)
      costs.most_degree = 1 + static_cast<double>(options_.max_products) / static_cast<double>(count_);
    return costs;
  }

  [[nodiscard]] std::optional<ChebyshevFilter> choose_filter() const {
    const double target = ritz_.values[count_ - 1];
    // The probe's guess at a cut was too high, and is damping wanted pairs.
    if (filtered() && !is_clear_of_damping()) return ChebyshevFilter();
    const double edge = filtered() ? std::max(1.0, ritz_.values[kept_ - 1]) : ritz_.values[kept_ - 1];
    const SpectrumEstimate spectrum{low_, filter_.inverse(edge), filter_.inverse(target),
                                    filter_.inverse(ritz_.values[0])};
    const double felt_low = keeps_lowest_pair() ? ritz_.reach_below(ritz_.last() - 1) : low_;
    return better_filter(filter_, felt_low, spectrum, costs());
  }

  /// Writes combinations of the basis's first columns from `first_panel` on, padded with zeros to a whole
  /// panel.
  void recombine(const SmallMatrix& coefficients, std::size_t first_panel = 0) {
    const std::size_t outputs = plan_.panels_for(as_size(coefficients.cols()));
    SmallMatrix padded = SmallMatrix::Zero(coefficients.rows(), as_index(outputs * plan_.width));
    padded.leftCols(coefficients.cols()) = coefficients;
    basis_.transform(panel_range(0, plan_.panels_for(as_size(padded.rows()))), padded,
                     panel_range(first_panel, first_panel + outputs), {});
  }

  /// A dominant value at the other end would come back within a few steps, spread over several panels.
  [[nodiscard]] bool keeps_lowest_pair() const {
    return !filtered() && -ritz_.values[ritz_.last()] > ritz_.values[0];
  }

  /// The Krylov-Schur restart.
  void keep_leading_pairs() {
    std::vector<Eigen::Index> pairs(as_size(kept_));
    std::iota(pairs.begin(), pairs.end(), 0);
    if (keeps_lowest_pair()) {
      pairs.pop_back();
      pairs.insert(pairs.begin(), ritz_.last());
    }
    const SmallMatrix vectors = ritz_.vectors(Eigen::indexing::all, pairs);
    recombine(vectors);
    const std::size_t residual_panel = plan_.panels_for(as_size(projected_.cols()));
    for (std::size_t panel = 0; panel < plan_.block_panels; ++panel) {
      basis_.swap_panels(plan_.kept_panels + panel, residual_panel + panel);
    }
    projected_ = SmallMatrix::Zero(kept_ + block_, kept_);
    projected_.diagonal() = ritz_.values(pairs);
    projected_.bottomRows(block_) = ritz_.residuals(Eigen::indexing::all, pairs);
    if (plan_.block_panels == 1) drift_.restart(vectors, projected_);
    ritz_ = RitzPairs(projected_);
    ++restarts_;
    estimate_at_restart_ = estimate_;
  }

  /// A new filter needs a new Krylov space. Its first block holds the leading Ritz vectors, summed column by
  /// column where they outnumber it.
  void start_again(const ChebyshevFilter& filter, Eigen::Index pairs) {
    SmallMatrix start = SmallMatrix::Zero(ritz_.size(), block_);
    for (Eigen::Index pair = 0; pair < std::max(pairs, block_); ++pair)
      start.col(pair % block_) += ritz_.vectors.col(pair);
    recombine(start);
    begin_with(filter);
  }

  /// Writes the wanted vectors after the decomposition, which can go on if they fall short, and returns their
  /// first panel. The residual block holds p(B) x - theta x, so one more pass of the filter over each is
  /// free.
  std::size_t form_vectors() {
    const auto first_free = [&] { return plan_.panels_for(as_size(projected_.rows())); };
    const bool fits = first_free() + plan_.panels_for(shape_.count) < plan_.most_panels + plan_.block_panels;
    if (!fits && projected_.cols() > kept_) keep_leading_pairs();
    SmallMatrix coefficients = SmallMatrix::Zero(projected_.rows(), count_);
    coefficients.topRows(projected_.cols()) = ritz_.vectors.leftCols(count_);
    for (Eigen::Index pair = 0; pair < count_ && filtered(); ++pair) {
      auto column = coefficients.col(pair);
      if (ritz_.values[pair] > 1) column.tail(block_) = ritz_.residuals.col(pair) / ritz_.values[pair];
      const SmallVector overlaps = coefficients.leftCols(pair).transpose() * column;
      column = (column - coefficients.leftCols(pair) * overlaps).normalized();
    }
    recombine(coefficients, first_free());
    return first_free();
  }

  std::vector<MeasuredPair> measure_vectors(std::size_t first_panel) {
    basis_.set_lift(0);
    straighten(basis_, first_panel, shape_.count);
    std::vector<MeasuredPair> pairs = measure(basis_, first_panel, shape_.count, norm_);
    products_ += shape_.count;
    basis_.set_lift(lift_);
    return pairs;
  }

  /// Drift and rounding leave errors that the decomposition does not know of, so more steps keep them. They
  /// lie mostly in the bulk of the spectrum, which a filter damps. Passes the vectors through one, if there
  /// is one whose range the precision allows.
  bool polish(std::size_t first_panel, const std::vector<MeasuredPair>& pairs) {
    const double target = pairs.back().value;
    if (target <= 0 || kKnownCut * target - low_ <= costs().least_width) return false;
    const ChebyshevFilter filter =
        filtered() ? filter_ : ChebyshevFilter::damping(low_, kKnownCut * target, 3);
    if (!(filter(pairs.front().value) <= costs().most_range * filter(target))) return false;
    const std::size_t spare = first_panel + plan_.panels_for(shape_.count);
    for (std::size_t panel = first_panel; panel < spare; ++panel) {
      basis_.apply(filter, panel, spare);
      basis_.swap_panels(panel, spare);
      products_ += plan_.width * static_cast<std::uint64_t>(filter.degree);
    }
    return true;
  }

  Basis& basis_;
  const ProblemShape& shape_;
  const SolverPlan& plan_;
  const EigenOptions& options_;
  Eigen::Index count_;
  Eigen::Index block_;
  Eigen::Index kept_;
  Drift drift_;
  KrylovIteration iteration_;
  ChebyshevFilter filter_;
  SmallMatrix projected_;
  RitzPairs ritz_;
  std::optional<KnownSpectrum> known_;
  double low_ = kInfinity;  ///< The spectrum's lower end, once lifted.
  double lift_ = 0;
  double norm_ = 0;
  double unreviewed_cost_ = 0;
  double goal_;                  ///< For `estimate_`.
  double estimate_ = kInfinity;  ///< Of the worst residual, in the present Krylov space.
  double estimate_at_restart_ = kInfinity;
  std::uint64_t products_ = 0;
  int restarts_ = 0;
};

}  // namespace

Attempt krylov_schur(Basis& basis, const ProblemShape& shape, const SolverPlan& plan,
                     const EigenOptions& options) {
  return Manager(basis, shape, plan, options).run();
}

}  // namespace residua
