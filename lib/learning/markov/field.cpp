#include "learning/markov/field.hpp"

#include <algorithm>
#include <cmath>

namespace residua::learning {
namespace {

/// With weights within this bound, the sums over 2^27 cliques fit in 63 bits.
constexpr double kUnit = 0x1p30;
constexpr double kLargestWeight = 30;

std::int64_t fixed(double value) {
  return static_cast<std::int64_t>(value * kUnit + std::copysign(0.5, value));
}
double unfixed(std::int64_t value) { return static_cast<double>(value) / kUnit; }

/// The messages from some cliques to their members. A message is held as its ratios to its first state.
class Messages {
 public:
  Messages(const Field& field, const Cliques& cliques, Span<const double> weights)
      : field_(field),
        cliques_(cliques),
        width_(cliques.states[0] + cliques.states[1] + cliques.states[2] - 3),
        ratios_(width_ * cliques.members.size(), 1.0) {
    for (const std::uint32_t feature : cliques.features)
      potential_.push_back(
          feature == kUnset ? 1 : std::exp(std::clamp(weights[feature], -kLargestWeight, kLargestWeight)));
  }

  /// Updates the messages, and adds their logarithms to `totals`, which is by state.
  void sweep(const Buffer<double>& chances, Buffer<std::int64_t>& totals) {
    using Three = Cliques::Three;
    const Three states = cliques_.states;
    if (states == Three{2, 2, 2}) return sweep_as<2, 2, 2>(chances, totals);
    if (states == Three{2, 2, 1}) return sweep_as<2, 2, 1>(chances, totals);
    if (states == Three{2, 1, 1}) return sweep_as<2, 1, 1>(chances, totals);
    sweep_as<0, 0, 0>(chances, totals);
  }

  /// Adds the cliques' expected counts to `sums`, which is by feature.
  void add_up(const Buffer<double>& chances, std::vector<std::int64_t>& sums) const {
    const Cliques::Three states = cliques_.states;
    std::vector<double> joint(potential_.size());
    Local<Field::kMostStates> in;
    for (std::size_t clique = 0; clique < cliques_.members.size(); ++clique) {
      incoming(clique, states, chances, in);
      double total = 0;
      for_each_state(states, [&](std::size_t state, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        total += joint[state] = potential_[state] * in[0][a] * in[1][b] * in[2][c];
      });
      for (std::size_t state = 0; state < joint.size(); ++state) {
        if (cliques_.features[state] != kUnset) sums[cliques_.features[state]] += fixed(joint[state] / total);
      }
    }
  }

 private:
  template <std::size_t States>
  using Local = std::array<std::array<double, States>, 3>;

  template <class Visit>
  [[gnu::always_inline]] static void for_each_state(Cliques::Three states, const Visit& visit) {
    const auto [first, second, third] = states;
    std::size_t state = 0;
#pragma GCC unroll 2
    for (std::uint32_t a = 0; a < first; ++a) {
#pragma GCC unroll 2
      for (std::uint32_t b = 0; b < second; ++b) {
#pragma GCC unroll 2
        for (std::uint32_t c = 0; c < third; ++c) visit(state++, a, b, c);
      }
    }
  }

  /// What each member believes without this clique's message.
  template <class In>
  [[gnu::always_inline]] void incoming(std::size_t clique, Cliques::Three states,
                                       const Buffer<double>& chances, In& in) const {
    const double* ratio = ratios_.data() + clique * width_;
#pragma GCC unroll 3
    for (std::size_t place = 0; place < 3; ++place) {
      in[place][0] = 1;
      if (states[place] == 1) continue;
      const double* chance = &chances[field_.start(cliques_.members[clique][place])];
      in[place][0] = chance[0];
      for (std::uint32_t state = 1; state < states[place]; ++state)
        in[place][state] = chance[state] / *ratio++;
    }
  }

  /// The sizes are constants where they are not 0, which makes the cliques of links several times faster.
  template <std::uint32_t A, std::uint32_t B, std::uint32_t C>
  void sweep_as(const Buffer<double>& chances, Buffer<std::int64_t>& totals) {
    const Cliques::Three states = A == 0 ? cliques_.states : Cliques::Three{A, B, C};
    Local<A == 0 ? Field::kMostStates : 2> in;
    double* ratio = ratios_.data();
    for (std::size_t clique = 0; clique < cliques_.members.size(); ++clique) {
      incoming(clique, states, chances, in);
      decltype(in) out{};
      for_each_state(states, [&](std::size_t state, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        out[0][a] += potential_[state] * in[1][b] * in[2][c];
        out[1][b] += potential_[state] * in[0][a] * in[2][c];
        out[2][c] += potential_[state] * in[0][a] * in[1][b];
      });
#pragma GCC unroll 3
      for (std::size_t place = 0; place < 3; ++place) {
        for (std::uint32_t state = 1; state < states[place]; ++state, ++ratio) {
          *ratio = std::sqrt(*ratio * out[place][state] / out[place][0]);
          totals[field_.start(cliques_.members[clique][place]) + state] += fixed(std::log(*ratio));
        }
      }
    }
  }

  const Field& field_;
  const Cliques& cliques_;
  std::size_t width_;
  std::vector<double> potential_;
  Buffer<double> ratios_;
};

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
    for (std::size_t state = 0; state < mine.size(); ++state)
      mine[state] = unfixed(totals[start + state]) + (nudges.empty() ? 0 : nudges[start + state]);
    if (variable < field.flat.size()) mine[1] += weights[0] + (1 + weights[1]) * field.flat[variable];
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
    for (std::size_t state = field.start(variable) + 1; state < field.start(variable + 1); ++state, ++count)
      squares += std::pow(unfixed(after[state] - before[state]), 2);
  }
  return std::sqrt(squares / std::max(count, 1.0));
}

}  // namespace

Beliefs propagate(const Field& field, Span<const double> weights, Span<const std::uint32_t> evidence,
                  const PropagationOptions& options) {
  std::vector<Messages> messages;
  for (const Cliques& cliques : field.cliques) messages.emplace_back(field, cliques, weights);
  Buffer<std::int64_t> totals(field.start(field.variables()), 0);
  Buffer<std::int64_t> before(totals.size());
  Beliefs beliefs{Buffer<double>(totals.size()), std::vector<double>(weights.size())};
  for (;; ++beliefs.sweeps) {
    believe(field, weights, evidence, options.nudges, totals, beliefs.chances);
    if (beliefs.sweeps == options.sweeps || beliefs.converged) break;
    std::swap(before, totals);
    std::fill(totals.begin(), totals.end(), 0);
    for (Messages& each : messages) each.sweep(beliefs.chances, totals);
    field.comm.sum_each(totals);
    beliefs.converged = change_between(field, evidence, before, totals) < options.tolerance;
  }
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
