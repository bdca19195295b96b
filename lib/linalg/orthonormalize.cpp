#include "linalg/orthonormalize.hpp"

#include <cmath>
#include <stdexcept>

namespace residua {
namespace {

constexpr std::size_t kMostPasses = 12;

// One correction of a panel that is this close to orthonormal leaves only rounding, so it is not measured
// again.
constexpr double kNearlyDone = 0.05;

// A correction brings a column to length 1, unless cancellation has taken nearly all of it.
constexpr double kCollapsed = 0.1;

/// A panel on its way to orthonormality, with its last measured inner products.
class PanelInProgress {
 public:
  PanelInProgress(Basis& basis, std::size_t panel, std::size_t first_recent)
      : basis_(basis),
        width_(as_index(basis.width())),
        panel_(panel),
        measured_(panel_range(first_recent, panel + 1)),
        products_(basis.inner_products(measured_)),
        coordinates_(SmallMatrix::Zero(as_index(panel + 1) * width_, width_)),
        negligible_(basis.rounding() * std::sqrt(products_.bottomRows(width_).diagonal().maxCoeff())) {
    coordinates_.bottomRows(width_).setIdentity();
  }

  [[nodiscard]] const SmallMatrix& coordinates() const { return coordinates_; }

  /// How far the panel is from what it should be; 1 at least while some panels have not been measured.
  [[nodiscard]] double error() const {
    SmallMatrix difference = products_;
    difference.bottomRows(width_).diagonal().array() -= 1;
    return difference.cwiseAbs().maxCoeff() + (measured_.size() > panel_ ? 0 : 1);
  }

  /// Replaces the collapsed columns that hold nothing of the original panel but rounding.
  void refill_empty_columns(RandomKey key) {
    auto own = coordinates_.bottomRows(width_);
    const SmallVector lengths = products_.bottomRows(width_).diagonal().cwiseSqrt();
    SmallVector added = SmallVector::Zero(width_);
    for (Eigen::Index column = 0; column < width_; ++column) {
      if (lengths[column] > kCollapsed || lengths[column] * own.row(column).norm() > negligible_) continue;
      added[column] = 1;
      own.row(column).setZero();
    }
    if (added.isZero()) return;
    basis_.add_noise(panel_, SmallVector::Ones(width_) - added, added, key, 1);
    measured_ = panel_range(0, panel_ + 1);
    products_ = basis_.inner_products(measured_);
  }

  /// One step of block Gram-Schmidt and one of SVQB, fused. The Gram matrix after the projection follows from
  /// Pythagoras; where cancellation ruins it, it is floored, and the next pass sees that direction at full
  /// size.
  void correct(double slack, bool measure_again) {
    const SmallVector lengths = products_.bottomRows(width_).diagonal().cwiseSqrt();
    const SmallMatrix shrink = lengths.cwiseInverse().asDiagonal();
    PanelList inputs;
    SmallMatrix overlaps(products_.rows(), width_);
    for (std::size_t index = 0; index + 1 < measured_.size(); ++index) {
      const SmallMatrix overlap = products_.middleRows(as_index(index) * width_, width_);
      if ((overlap * shrink).cwiseAbs().maxCoeff() <= slack) continue;
      overlaps.middleRows(as_index(inputs.size()) * width_, width_) = overlap;
      coordinates_.middleRows(as_index(measured_[index]) * width_, width_) +=
          overlap * coordinates_.bottomRows(width_);
      inputs.push_back(measured_[index]);
    }
    overlaps.conservativeResize(as_index(inputs.size()) * width_, width_);
    inputs.push_back(panel_);

    const SmallEigenpairs gram = symmetric_eigenpairs(
        shrink * (products_.bottomRows(width_) - overlaps.transpose() * overlaps) * shrink);
    const SmallVector sizes = gram.values.cwiseMax(16 * basis_.rounding()).cwiseSqrt();
    const SmallMatrix normalise = shrink * gram.vectors * sizes.cwiseInverse().asDiagonal();
    const SmallMatrix undo = sizes.asDiagonal() * gram.vectors.transpose() * lengths.asDiagonal();
    coordinates_.bottomRows(width_) = undo * coordinates_.bottomRows(width_);

    SmallMatrix coefficients(overlaps.rows() + width_, width_);
    coefficients << -overlaps * normalise, normalise;
    measured_ = measure_again ? panel_range(0, panel_ + 1) : PanelList();
    products_ = basis_.transform(inputs, coefficients, {panel_}, measured_);
  }

 private:
  Basis& basis_;
  Eigen::Index width_;
  std::size_t panel_;
  PanelList measured_;
  SmallMatrix products_;
  SmallMatrix coordinates_;
  double negligible_;
};

}  // namespace

SmallMatrix orthonormalize(Basis& basis, std::size_t panel, std::size_t first_recent, double slack,
                           RandomKey refills) {
  PanelInProgress work(basis, panel, first_recent);
  for (std::size_t pass = 0; pass < kMostPasses; ++pass) {
    work.refill_empty_columns(refills.branch(pass));
    const double error = work.error();
    if (error <= slack) return work.coordinates();
    const bool last = error * static_cast<double>(basis.width()) <= kNearlyDone;
    work.correct(slack, !last);
    if (last) return work.coordinates();
  }
  throw std::runtime_error("the eigensolver could not extend its basis");
}

}  // namespace residua
