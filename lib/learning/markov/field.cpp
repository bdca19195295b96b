#include "learning/markov/field.hpp"

#include <algorithm>
#include <cmath>

#include "learning/markov/messages.hpp"

namespace residua::learning {
namespace {

constexpr double kLargestExponent = 200;
/// What damping leaves of one sweep's change in the next, even where messages do not interact.
constexpr double kFastestDecay = 0.5;

/// Sets the chances from the sums of the messages.
void believe(const Field& field, Span<const double> weights, Span<const std::uint32_t> evidence,
             Span<const double> nudges, const Buffer<std::int64_t>& totals, Buffer<double>& chances) {
  for (std::size_t variable = 0; variable < field.variables(); ++variable) {
    const std::size_t start = field.start(variable);
    const Span<double> mine(&chances[start], field.start(variable + 1) - start);
    if (evidence[variable] != kUnset) {
      std::fill(mine.begin(), mine.end(), 0);
      mine[evidence[variable]] = 1;
      continue;
    }
    const auto energy = [&](std::size_t state) {
      return (state == 0 ? 0 : unfixed(totals[later_state(field, variable, state)])) +
             (nudges.empty() ? 0 : nudges[start + state]);
    };
    if (variable < field.flat.size()) {
      const double log_odds = energy(1) - energy(0) + weights[0] + (1 + weights[1]) * field.flat[variable];
      const double odds = std::exp(std::min(log_odds, kLargestExponent));
      mine[1] = odds * (mine[0] = 1 / (1 + odds));
      continue;
    }
    for (std::size_t state = 0; state < mine.size(); ++state) mine[state] = energy(state);
    const double top = *std::max_element(mine.begin(), mine.end());
    double total = 0;
    for (double& chance : mine) total += chance = chance == top ? 1 : std::exp(chance - top);
    for (double& chance : mine) chance /= total;
  }
}

/// The root mean square, over the states of the variables that are not known.
double change_between(const Field& field, Span<const std::uint32_t> evidence,
                      const Buffer<std::int64_t>& before, const Buffer<std::int64_t>& after) {
  double squares = 0;
  double count = 0;
  for (std::size_t variable = 0; variable < field.variables(); ++variable) {
    if (evidence[variable] != kUnset) continue;
    for (std::size_t state = later_state(field, variable, 1); state < later_state(field, variable + 1, 1);
         ++state, ++count)
      squares += std::pow(unfixed(after[state] - before[state]), 2);
  }
  return std::sqrt(squares / std::max(count, 1.0));
}

}  // namespace

Beliefs propagate(const Field& field, Span<const double> weights, Span<const std::uint32_t> evidence,
                  const PropagationOptions& options) {
  std::vector<Messages> messages;
  for (const Cliques& cliques : field.cliques) messages.emplace_back(field, cliques, weights);
  Buffer<std::int64_t> totals(later_state(field, field.variables(), 1), 0);
  Buffer<std::int64_t> before(totals.size());
  Beliefs beliefs{Buffer<double>(field.start(field.variables())), std::vector<double>(weights.size())};
  for (bool is_hopeless = false;; ++beliefs.sweeps) {
    believe(field, weights, evidence, options.nudges, totals, beliefs.chances);
    if (beliefs.sweeps == options.sweeps || beliefs.converged || is_hopeless) break;
    std::swap(before, totals);
    std::fill(totals.begin(), totals.end(), 0);
    for (Messages& each : messages) each.sweep(beliefs.chances, totals);
    field.comm.sum_each(totals);
    if (options.tolerance == 0) continue;
    const double change = change_between(field, evidence, before, totals);
    beliefs.converged = change < options.tolerance;
    is_hopeless = change * std::pow(kFastestDecay, options.sweeps - beliefs.sweeps - 1) > options.tolerance;
  }
  if (!options.counts || (options.tolerance > 0 && !beliefs.converged)) return beliefs;
  std::vector<std::int64_t> sums(weights.size(), 0);
  for (const Messages& each : messages) each.add_up(beliefs.chances, sums);
  field.comm.sum_each(sums);
  std::transform(sums.begin(), sums.end(), beliefs.counts.begin(), unfixed);
  for (std::size_t link = 0; link < field.flat.size(); ++link) {
    beliefs.counts[0] += beliefs.of_link(link);
    beliefs.counts[1] += beliefs.of_link(link) * field.flat[link];
  }
  return beliefs;
}

}  // namespace residua::learning
