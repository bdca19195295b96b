#include "subgraphs/search/level_odds.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "subgraphs/combinatorics.hpp"

namespace residua {
namespace {

/// The null's mean is 1. The least of these gains only from a mean of about 2, which allows for a misfit.
constexpr std::array kMeans = {3.0, 4.5, 6.0, 8.0, 10.0, 13.0, 17.0, 22.0};
constexpr std::size_t kLevels = 64;

/// The share of a heavy set's edges that are like any other.
constexpr double kOrdinary = 0.03;

using Odds = std::array<double, kLevels>;

// The ratio is held level where it would fall, since ties lower an edge's level and must not raise its odds.
Odds odds_for(double mean) {
  Odds odds{};
  double chance = std::exp(-mean);
  double ratio = 0;
  double total = 0;
  for (std::size_t level = 0; level < kLevels; ++level) {
    const double null = std::ldexp(0.5, -static_cast<int>(level));
    odds[level] = ratio = std::max(ratio, chance / null);
    total += ratio * null;
    chance *= mean / static_cast<double>(level + 1);
  }
  for (double& value : odds) value = std::log(kOrdinary + (1 - kOrdinary) * value / total);
  return odds;
}

const std::array<Odds, kMeans.size()>& odds_by_mean() {
  static const auto kOdds = [] {
    std::array<Odds, kMeans.size()> odds{};
    std::transform(kMeans.begin(), kMeans.end(), odds.begin(), odds_for);
    return odds;
  }();
  return kOdds;
}

}  // namespace

double level_odds(std::uint32_t level, std::uint32_t usual) {
  const auto* mean = std::lower_bound(kMeans.begin(), kMeans.end() - 1, usual);
  return odds_by_mean()[static_cast<std::size_t>(mean - kMeans.begin())][level];
}

// Levels are ranks, so each has room for only so many edges.
double evidence_of_levels(Span<const std::uint32_t> counts, std::uint64_t edges) {
  std::array<double, kMeans.size()> sums{};
  const auto& odds = odds_by_mean();
  double crowding = 0;
  std::uint64_t all = 0;
  for (std::size_t level = 0; level < counts.size(); ++level) {
    if (counts[level] == 0) continue;
    for (std::size_t mean = 0; mean < sums.size(); ++mean) sums[mean] += counts[level] * odds[mean][level];
    crowding += depletion((edges >> level) - (edges >> level) / 2, counts[level]);
    all += counts[level];
  }
  return *std::max_element(sums.begin(), sums.end()) - log_count(sums.size()) + crowding -
         depletion(edges, all);
}

}  // namespace residua
