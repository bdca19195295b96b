#include "linalg/orthonormalize.hpp"

#include <algorithm>
#include <cmath>

#include "core/error.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostPasses = 12;

// A correction brings a column to length 1, unless cancellation has taken nearly all of it.
constexpr double kCollapsed = 0.1;

/// A panel on its way to orthonormality, with its inner products with the panels up to itself. Some of these
/// are measured, and the others estimated.
class PanelInProgress {
 public:
  PanelInProgress(Basis& basis, std::size_t panel, Drift& drift, bool follow_drift)
      : basis_(basis),
        drift_(drift),
        width_(as_index(basis.width())),
        panel_(panel),
        products_(SmallMatrix::Zero(as_index(panel + 1) * width_, width_)),
        coordinates_(products_) {
    if (follow_drift && panel > 0) {
      Drift::Forecast forecast = drift.forecast();
      products_.topRows(forecast.overlaps.rows()) = forecast.overlaps;
      forecast.suspects.push_back(panel);
      measure(forecast.suspects);
      // The overlap with the last panel but one is known by symmetry, which puts the model to the test.
      if (panel > 1 && !drift.explains(with(panel - 2) -
                                       forecast.overlaps.middleRows(as_index(panel - 2) * width_, width_)))
        measure(panel_range(0, panel + 1));
    } else {
      measure(panel_range(0, panel + 1));
    }
    negligible_ = basis.rounding() * lengths().maxCoeff();
    coordinates_.bottomRows(width_).setIdentity();
  }

  [[nodiscard]] const SmallMatrix& coordinates() const { return coordinates_; }
  [[nodiscard]] const SmallMatrix& products() const { return products_; }

  /// How far the panel is from what it should be.
  [[nodiscard]] double error() const {
    SmallMatrix difference = products_;
    difference.bottomRows(width_).diagonal().array() -= 1;
    return difference.cwiseAbs().maxCoeff();
  }

  /// Measures the overlaps that are estimated to be too large. After a collapse the estimates are worthless,
  /// and all are measured.
  void confirm_estimates() {
    const bool collapsed = lengths().minCoeff() <= kCollapsed;
    PanelList doubted;
    for (std::size_t other = 0; other < panel_; ++other) {
      const bool doubtful = collapsed || with(other).cwiseAbs().maxCoeff() > drift_.slack();
      if (doubtful && !is_measured(other)) doubted.push_back(other);
    }
    if (doubted.empty()) return;
    doubted.push_back(panel_);
    measure(doubted);
  }

  /// Replaces the collapsed columns that hold nothing of the original panel but rounding.
  void refill_empty_columns(RandomKey key) {
    auto own = coordinates_.bottomRows(width_);
    const SmallVector sizes = lengths();
    SmallVector added = SmallVector::Zero(width_);
    for (Eigen::Index column = 0; column < width_; ++column) {
      if (sizes[column] > kCollapsed || sizes[column] * own.row(column).norm() > negligible_) continue;
      added[column] = 1;
      own.row(column).setZero();
    }
    if (added.isZero()) return;
    basis_.add_noise(panel_, SmallVector::Ones(width_) - added, added, key, 1);
    measure(panel_range(0, panel_ + 1));
  }

  /// One step of block Gram-Schmidt against the measured panels that it overlaps by more than `ignored`, and
  /// one of SVQB, fused. The Gram matrix after the projection follows from Pythagoras; where cancellation
  /// ruins it, it is floored, and the next pass sees that direction at full size.
  void correct(double ignored) {
    const SmallVector sizes = lengths();
    const SmallMatrix shrink = sizes.cwiseInverse().asDiagonal();
    auto earlier = products_.topRows(products_.rows() - width_);
    PanelList inputs;
    SmallMatrix removed = SmallMatrix::Zero(earlier.rows(), width_);
    for (const std::size_t other : measured_) {
      if (other == panel_ || (with(other) * shrink).cwiseAbs().maxCoeff() <= ignored) continue;
      removed.middleRows(as_index(other) * width_, width_) = with(other);
      inputs.push_back(other);
    }
    const SmallMatrix left = earlier - drift_.overlaps_of(removed);
    const SmallEigenpairs gram =
        symmetric_eigenpairs(shrink * (with(panel_) - removed.transpose() * (earlier + left)) * shrink);
    const SmallVector kept = gram.values.cwiseMax(16 * basis_.rounding()).cwiseSqrt();
    const SmallMatrix normalise = shrink * gram.vectors * kept.cwiseInverse().asDiagonal();
    const SmallMatrix undo = kept.asDiagonal() * gram.vectors.transpose() * sizes.asDiagonal();
    coordinates_.topRows(earlier.rows()) += removed * coordinates_.bottomRows(width_);
    coordinates_.bottomRows(width_) = undo * coordinates_.bottomRows(width_);
    earlier = (left + drift_.noise(earlier.rows(), 1) * sizes.asDiagonal()) * normalise;

    SmallMatrix coefficients(as_index(inputs.size() + 1) * width_, width_);
    for (std::size_t index = 0; index < inputs.size(); ++index) {
      coefficients.middleRows(as_index(index) * width_, width_) =
          -removed.middleRows(as_index(inputs[index]) * width_, width_) * normalise;
    }
    coefficients.bottomRows(width_) = normalise;
    inputs.push_back(panel_);
    // Where the estimates promise that this is the last pass, only the nearest panel is measured again.
    if (panel_ > 0 && earlier.cwiseAbs().maxCoeff() <= drift_.slack()) measured_ = {panel_ - 1, panel_};
    record(measured_, basis_.transform(inputs, coefficients, {panel_}, measured_));
  }

 private:
  Eigen::Block<SmallMatrix> with(std::size_t other) {
    return products_.middleRows(as_index(other) * width_, width_);
  }
  [[nodiscard]] SmallVector lengths() const { return products_.bottomRows(width_).diagonal().cwiseSqrt(); }
  [[nodiscard]] bool is_measured(std::size_t other) const {
    return std::binary_search(measured_.begin(), measured_.end(), other);
  }

  void record(const PanelList& panels, const SmallMatrix& products) {
    for (std::size_t index = 0; index < panels.size(); ++index)
      with(panels[index]) = products.middleRows(as_index(index) * width_, width_);
  }

  /// `panels` ascend, and end with this one.
  void measure(const PanelList& panels) {
    record(panels, basis_.inner_products(panels));
    PanelList all;
    std::set_union(measured_.begin(), measured_.end(), panels.begin(), panels.end(), std::back_inserter(all));
    measured_ = std::move(all);
  }

  Basis& basis_;
  Drift& drift_;
  Eigen::Index width_;
  std::size_t panel_;
  PanelList measured_;
  SmallMatrix products_;
  SmallMatrix coordinates_;
  double negligible_ = 0;
};

}  // namespace

SmallMatrix orthonormalize(Basis& basis, std::size_t panel, Drift& drift, bool follow_drift,
                           RandomKey refills) {
  PanelInProgress work(basis, panel, drift, follow_drift);
  for (std::size_t pass = 0;; ++pass) {
    if (pass == kMostPasses)
      throw SharedError(ExitCode::failed, "the eigensolver could not extend its basis");
    if (pass > 0) work.confirm_estimates();
    work.refill_empty_columns(refills.branch(pass));
    // The inner products of long vectors can have more rounding than the slack, so each pass asks for less.
    if (pass > 0 && work.error() <= std::ldexp(drift.slack(), static_cast<int>(pass) - 1)) break;
    work.correct(pass == 0 ? 0 : drift.slack() / 4);
  }
  if (follow_drift) drift.append(work.coordinates(), work.products());
  return work.coordinates();
}

void straighten(Basis& basis, std::size_t first_panel, std::size_t count) {
  const PanelList panels = panel_range(first_panel, first_panel + divide_up(count, basis.width()));
  const Eigen::Index width = as_index(basis.width());
  const Eigen::Index columns = as_index(panels.size()) * width;
  SmallMatrix upper = SmallMatrix::Zero(columns, columns);
  for (const std::size_t panel : panels) {
    const SmallMatrix products = basis.inner_products(panel_range(first_panel, panel + 1));
    upper.block(0, products.rows() - width, products.rows(), width) = products;
  }
  const SmallMatrix gram = upper.selfadjointView<Eigen::Upper>();
  SmallMatrix change = SmallMatrix::Identity(columns, columns);
  if ((gram - change).topLeftCorner(as_index(count), as_index(count)).cwiseAbs().maxCoeff() <=
      32 * basis.rounding()) {
    return;
  }
  for (Eigen::Index vector = 0; vector < as_index(count); ++vector) {
    auto column = change.col(vector);
    const SmallVector overlaps = change.leftCols(vector).transpose() * (gram * column);
    column -= change.leftCols(vector) * overlaps;
    column /= std::sqrt(std::max(column.dot(gram * column), basis.rounding()));
  }
  basis.transform(panels, change, panels, {});
}

}  // namespace residua
