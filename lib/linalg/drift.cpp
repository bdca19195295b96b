#include "linalg/drift.hpp"

#include <algorithm>
#include <cmath>

namespace residua {
namespace {

// The model's errors grow as the drift does, and two steps in a row that measure everything wipe them out.
constexpr std::size_t kCheckedSteps = 2;
constexpr std::size_t kStepsPerCheck = 6;

}  // namespace

// Beyond the square root of the rounding, H would no longer be the projection of the operator.
void Drift::allow(double slack) { slack_ = std::clamp(slack, least_slack(), std::sqrt(rounding_) / 4); }

void Drift::clear() {
  gram_.resize(0, 0);
  projected_.resize(0, 0);
  steps_ = 0;
  drifted_.clear();
}

void Drift::restart(const SmallMatrix& vectors, const SmallMatrix& projected) {
  SmallMatrix change = SmallMatrix::Zero(gram_.rows(), projected.rows());
  change.topLeftCorner(vectors.rows(), vectors.cols()) = vectors;
  change.bottomRightCorner(width_, width_).setIdentity();
  gram_ = change.transpose() * gram_ * change;
  projected_ = projected;
  steps_ = 0;
  drifted_.clear();
}

SmallMatrix Drift::overlaps_of(const SmallMatrix& coordinates) const {
  return gram_.rows() == coordinates.rows() ? SmallMatrix(gram_ * coordinates) : coordinates;
}

SmallMatrix Drift::noise(Eigen::Index rows, double size) {
  SmallMatrix errors(rows, width_);
  for (double& error : errors.reshaped())
    error = (random_() % 2 == 0 ? 1 : -1) * (0.5 + random_.uniform()) * rounding_ * size;
  return errors;
}

// An overlap passes from the last two panels to the next, so a panel that drifts is cleared from two in a
// row.
Drift::Forecast Drift::forecast() {
  const Eigen::Index earlier = projected_.cols();
  Forecast next{SmallMatrix::Zero(gram_.rows(), width_), {}};
  next.overlaps.topRows(earlier) = projected_.transpose() * gram_.rightCols(width_);
  const bool checked = steps_++ % kStepsPerCheck < kCheckedSteps;
  PanelList drifting;
  for (Eigen::Index first = 0; first < earlier; first += width_) {
    auto overlap = next.overlaps.middleRows(first, width_);
    overlap += noise(width_, projected_.middleCols(first, width_).colwise().norm().maxCoeff() + shortest_);
    const std::size_t panel = as_size(first / width_);
    const double size = overlap.cwiseAbs().maxCoeff();
    const bool drifts = size >= slack_ * shortest_;
    const bool last = first + width_ == earlier;
    if (drifts && !last && gram_.block(first, earlier, width_, width_).cwiseAbs().maxCoeff() > slack_ / 16)
      drifting.push_back(panel);
    if (checked || drifts || last || std::binary_search(drifted_.begin(), drifted_.end(), panel))
      next.suspects.push_back(panel);
  }
  next.suspects.push_back(as_size(earlier / width_));
  drifted_ = std::move(drifting);
  return next;
}

bool Drift::explains(const SmallMatrix& difference) const {
  return difference.cwiseAbs().maxCoeff() <= 4 * slack_ * projected_.rightCols(width_).norm();
}

void Drift::append(const SmallMatrix& coordinates, const SmallMatrix& products) {
  const Eigen::Index old = gram_.rows();
  gram_.conservativeResize(old + width_, old + width_);
  gram_.rightCols(width_) = products;
  gram_.bottomRows(width_) = products.transpose();
  projected_.conservativeResizeLike(SmallMatrix::Zero(old + width_, old));
  if (old > 0) projected_.rightCols(width_) = coordinates;
  shortest_ = coordinates.bottomRows(width_).rowwise().norm().minCoeff();
}

}  // namespace residua
