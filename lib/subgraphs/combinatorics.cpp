#include "subgraphs/combinatorics.hpp"

#include <array>
#include <cmath>

namespace residua {
namespace {

constexpr std::size_t kTabulated = 8192;
constexpr double kHalfLogTwoPi = 0.9189385332046728;

struct Tables {
  Tables() noexcept {
    for (std::size_t n = 1; n < kTabulated; ++n) {
      logs[n] = std::log(static_cast<double>(n));
      log_factorials[n] = log_factorials[n - 1] + logs[n];
    }
  }
  std::array<double, kTabulated> logs{};
  std::array<double, kTabulated> log_factorials{};
};

const Tables kTables;

}  // namespace

double log_factorial(std::uint64_t n) {
  if (n < kTabulated) return kTables.log_factorials[n];
  const auto x = static_cast<double>(n);
  return (x + 0.5) * std::log(x) - x + kHalfLogTwoPi + 1 / (12 * x);
}

double log_count(std::uint64_t n) {
  return n < kTabulated ? kTables.logs[n] : std::log(static_cast<double>(n));
}

double binomial_excess(double hits, double trials, double rate) {
  if (hits <= trials * rate) return 0;
  const double misses = trials - hits;
  return hits * std::log(hits / (trials * rate)) +
         (misses > 0 ? misses * std::log(misses / (trials * (1 - rate))) : 0);
}

}  // namespace residua
