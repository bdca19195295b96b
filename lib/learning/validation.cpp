#include "learning/validation.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "learning/logistic.hpp"

namespace residua::learning {
namespace {

/// The lowest band reaches down to 0.
constexpr int kLowestPower = -12;

/// The chance that a link has a higher value than another pair, with ties counting half.
template <class Value>
double auc_of(Span<const Value> values, Span<const std::uint8_t> links, Span<const double> weights) {
  std::vector<Value> linked;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (links[row] != 0) linked.push_back(values[row]);
  }
  std::sort(linked.begin(), linked.end());
  double beaten = 0;
  double all = 0;
  for (std::size_t row = 0; row < values.size(); ++row) {
    if (links[row] != 0) continue;
    const auto [first, last] = std::equal_range(linked.begin(), linked.end(), values[row]);
    beaten +=
        weights[row] * (static_cast<double>(linked.end() - last) + static_cast<double>(last - first) / 2);
    all += weights[row] * static_cast<double>(linked.size());
  }
  return beaten / all;
}

}  // namespace

Validation validate(const Examples& examples, const Sampling& rates, Span<const double> log_odds,
                    const std::vector<std::string>& features) {
  std::vector<double> weights(log_odds.size());
  std::array<double, 2> totals{};
  for (std::size_t row = 0; row < weights.size(); ++row) {
    weights[row] = (examples.links[row] != 0 ? 1 : std::exp(double{examples.offsets[row]})) / rates.linked;
    totals[examples.links[row]] += weights[row];
  }
  Validation validation;
  validation.auc = auc_of(log_odds, examples.links, weights);
  std::map<int, Validation::Band> bands;
  for (std::size_t row = 0; row < weights.size(); ++row) {
    const std::uint8_t linked = examples.links[row];
    if ((log_odds[row] > std::log(totals[1] / totals[0])) == (linked != 0))
      validation.balanced_accuracy += weights[row] / totals[linked] / 2;
    const double chance = probability_of(log_odds[row]);
    const auto power = static_cast<int>(std::clamp<double>(std::floor(std::log10(chance)), kLowestPower, -1));
    Validation::Band& band = bands[power];
    band.least = power == kLowestPower ? 0 : std::pow(10, power);
    band.pairs += weights[row];
    band.expected += weights[row] * chance;
    band.linked += weights[row] * linked;
  }
  for (const auto& [power, band] : bands) validation.bands.push_back(band);
  for (const Span<const float> column : examples.table.select(features))
    validation.feature_aucs.push_back(auc_of(column, examples.links, weights));
  return validation;
}

}  // namespace residua::learning
