#pragma once

namespace residua {

/// p(t) = T_degree((t - centre) / half_width). The degree is odd, so p rises everywhere outside the interval
/// that it damps: eigenvalues above the interval keep their order even if some lie below it. The default is
/// p(t) = t.
struct ChebyshevFilter {
  int degree = 1;
  double centre = 0;
  double half_width = 1;

  /// The filter that stays within [-1, 1] on [low, cut].
  static ChebyshevFilter damping(double low, double cut, int degree) {
    return {degree, (cut + low) / 2, (cut - low) / 2};
  }

  [[nodiscard]] double operator()(double t) const;

  /// The t with p(t) = value; if there are several, the nearer end of the damped interval.
  [[nodiscard]] double inverse(double value) const;

  /// If |p(B) x - p(t) x| = r for a unit x, then y = p(B) x / p(t) has |B y - t y| <= r times this, leaving
  /// out the parts of x that belong above t. It needs p(t) > 1, and no eigenvalue below `low`.
  [[nodiscard]] double residual_gain(double t, double low) const;
};

}  // namespace residua
