#pragma once

#include <algorithm>
#include <cstdint>

namespace residua {

/// ln n!, from a table where n is small.
double log_factorial(std::uint64_t n);

/// ln n for n of at least 1, from a table where n is small.
double log_count(std::uint64_t n);

/// ln C(n, k), for k at most n.
inline double log_choose(std::uint64_t n, std::uint64_t k) {
  return log_factorial(n) - log_factorial(k) - log_factorial(n - k);
}

/// ln(n^k / (n)_k): how much less likely k given draws are for being made from n things without replacement.
inline double depletion(std::uint64_t n, std::uint64_t k) {
  const std::uint64_t drawn = std::min(n, k);
  return static_cast<double>(drawn) * log_count(n) - log_factorial(n) + log_factorial(n - drawn);
}

/// The log likelihood ratio of `hits` in `trials`, at their own rate against `rate`; 0 if theirs is no
/// higher.
double binomial_excess(double hits, double trials, double rate);

}  // namespace residua
