#include "linalg/chebyshev.hpp"

#include <algorithm>
#include <cmath>

namespace residua {

double ChebyshevFilter::operator()(double t) const {
  const double x = (t - centre) / half_width;
  if (degree == 1) return x;
  if (std::abs(x) <= 1) return std::cos(degree * std::acos(x));
  return std::copysign(std::cosh(degree * std::acosh(std::abs(x))), x);
}

double ChebyshevFilter::inverse(double value) const {
  if (degree == 1) return centre + half_width * value;
  return centre +
         half_width * std::copysign(std::cosh(std::acosh(std::max(1.0, std::abs(value))) / degree), value);
}

// A part of x at eigenvalue s is multiplied by (t - s) p(s) / (p(t) (p(t) - p(s))). That is largest at the
// far end of the damped interval, at `low`, or as s approaches t.
double ChebyshevFilter::residual_gain(double t, double low) const {
  const double value = (*this)(t);
  const double x = (t - centre) / half_width;
  const double slope = degree * std::sqrt((value * value - 1) / (x * x - 1)) / half_width;
  const double depth = std::abs((*this)(low));
  return std::max({(t - centre + half_width) / (value * (value - 1)),
                   (t - low) * depth / (value * (value + depth)), 1 / slope});
}

}  // namespace residua
