#pragma once

namespace residua {

/// What a solve has learnt that spares the solve of a similar operator its probe. It only chooses a filter,
/// so a wrong one costs time and no accuracy.
struct KnownSpectrum {
  double mass = 0;     ///< The typical row sum of the operator that was probed.
  double low = 0;      ///< Where its spectrum ended, but for an outlier.
  double outlier = 0;  ///< The smallest eigenvalue since.
  double target = 0;   ///< The last eigenvalue wanted, in the latest solve,
  double top = 0;      ///< and the first.
  double excess = 1;   ///< How many times the estimated residuals exceeded the measured ones.
  bool flat = false;

  [[nodiscard]] KnownSpectrum times(double unit) const {
    return {mass * unit, low * unit, outlier * unit, target * unit, top * unit, excess, flat};
  }
};

}  // namespace residua
