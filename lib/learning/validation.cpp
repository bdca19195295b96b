#include "learning/validation.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "learning/dealing.hpp"
#include "learning/logistic.hpp"

namespace residua::learning {
namespace {

/// The lowest band reaches down to 0.
constexpr int kLowestPower = -12;

/// The chance that a link has a higher value than another pair, with ties counting half.
template <class Value>
double auc_of(Span<const Value> values, Span<const std::uint8_t> links, Span<const double> weights) {
  // The high half of a key orders the values by their first six digits, and the low half is the row.
  constexpr std::uint64_t kRowBits = 0xffffffff;
  Buffer<std::uint64_t> keys(values.size());
  for (std::size_t row = 0; row < keys.size(); ++row)
    keys[row] = (links::exact_order_key(values[row]) & ~kRowBits) | row;
  hwy::Sorter()(keys.data(), keys.size(), hwy::SortAscending());
  std::array<double, 2> below{};
  double beaten = 0;
  for (std::size_t first = 0, last = 0; first < keys.size(); first = last) {
    std::array<double, 2> tied{};
    for (; last < keys.size() && (keys[last] ^ keys[first]) <= kRowBits; ++last)
      tied[links[keys[last] & kRowBits]] += weights[keys[last] & kRowBits];
    beaten += tied[1] * (below[0] + tied[0] / 2);
    below = {below[0] + tied[0], below[1] + tied[1]};
  }
  return beaten / (below[0] * below[1]);
}

}  // namespace

Validation validate(const Communicator& comm, const Examples& examples, const Sampling& rates,
                    Span<const double> log_odds, const std::vector<std::string>& features) {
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
  const Columns columns = examples.table.select(features);
  validation.feature_aucs = deal_out<double>(comm, columns.size(), [&](std::size_t column, auto& aucs) {
    aucs.push_back(auc_of(columns[column], examples.links, weights));
  });
  return validation;
}

}  // namespace residua::learning
