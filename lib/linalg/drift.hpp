#pragma once

#include "core/random.hpp"
#include "linalg/basis.hpp"

namespace residua {

/// Follows, in small matrices alone, how far a Krylov basis V has drifted from orthogonality, as Simon's
/// partial reorthogonalisation does. A new panel is then read against only those that it may overlap, which
/// are the last two and a few that hold converged vectors.
///
/// The operator is symmetric and p(B) V = V H, so the product of panel v overlaps V by H' (V' v), plus
/// rounding, which is modelled by random numbers. Every few steps all overlaps are measured.
class Drift {
 public:
  Drift(std::size_t width, double rounding, RandomKey key)
      : width_(as_index(width)), rounding_(rounding), random_(key.stream(0)) {}

  /// The largest overlap that is left alone.
  [[nodiscard]] double slack() const { return slack_; }
  void allow(double slack);

  /// Forgets the basis.
  void clear();

  /// The first columns of V become V times `vectors`, the rest of V goes, and the newest panel follows them.
  /// `projected` is the new H.
  void restart(const SmallMatrix& vectors, const SmallMatrix& projected);

  /// An estimate of V' V times these coordinates. Columns of V that it has not been told of count as
  /// orthonormal.
  [[nodiscard]] SmallMatrix overlaps_of(const SmallMatrix& coordinates) const;

  struct Forecast {
    SmallMatrix overlaps;  ///< Of V with the product of its newest panel, where that is not among `suspects`.
    PanelList suspects;    ///< The panels to measure the product against, ascending.
  };
  Forecast forecast();

  /// Whether a measured overlap may differ by this much from its forecast.
  [[nodiscard]] bool explains(const SmallMatrix& difference) const;

  /// A matrix of this many rows and a panel's width, of the errors that rounding makes in numbers of `size`.
  SmallMatrix noise(Eigen::Index rows, double size);

  /// Appends a panel, given the coordinates of the product that it came from, and its inner products with V
  /// and itself.
  void append(const SmallMatrix& coordinates, const SmallMatrix& products);

 private:
  /// What can be measured: the entries are rounded, and so are the long sums in double precision.
  [[nodiscard]] double least_slack() const { return 16 * rounding_ + 1e-14; }

  Eigen::Index width_;
  double rounding_;
  RandomStream random_;
  double slack_ = least_slack();
  SmallMatrix gram_;
  SmallMatrix projected_;
  std::size_t steps_ = 0;  ///< Since the last restart.
  double shortest_ = 0;    ///< About the length that the last product's weakest direction kept.
  PanelList drifted_;      ///< Those that the last forecast found drifting.
};

}  // namespace residua
