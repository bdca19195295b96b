#pragma once

#include <algorithm>
#include <cmath>

#include "learning/markov/field.hpp"

namespace residua::learning {

/// With weights within this bound, the sums over 2^27 cliques fit in 63 bits.
inline constexpr double kFixedUnit = 0x1p30;
inline constexpr double kLargestWeight = 30;

inline std::int64_t fixed(double value) {
  return static_cast<std::int64_t>(value * kFixedUnit + std::copysign(0.5, value));
}
inline double unfixed(std::int64_t value) { return static_cast<double>(value) / kFixedUnit; }

/// Where a state is in an array that leaves out the first state of each variable.
inline std::size_t later_state(const Field& field, std::size_t variable, std::size_t state) {
  return field.start(variable) - variable + state - 1;
}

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

  /// Updates the messages, and adds their logarithms to `totals`, which is by `later_state`.
  void sweep(const Buffer<double>& chances, Buffer<std::int64_t>& totals) {
    using Three = Cliques::Three;
    const Three states = cliques_.states;
    if (states[1] == 1) return sweep_alone(totals);
    if (states == Three{2, 2, 2}) return sweep_binary<3>(chances, totals);
    if (states == Three{2, 2, 1}) return sweep_binary<2>(chances, totals);
    sweep_any(chances, totals);
  }

  /// Adds the cliques' expected counts to `sums`, which is by feature.
  void add_up(const Buffer<double>& chances, std::vector<std::int64_t>& sums) const {
    std::vector<double> joint(potential_.size());
    ByMember in;
    for (std::size_t clique = 0; clique < cliques_.members.size(); ++clique) {
      incoming(clique, chances, in);
      double total = 0;
      for_each_state([&](std::size_t state, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        total += joint[state] = potential_[state] * in[0][a] * in[1][b] * in[2][c];
      });
      const double share = 1 / total;
      for (std::size_t state = 0; state < joint.size(); ++state) {
        if (cliques_.features[state] != kUnset) sums[cliques_.features[state]] += fixed(joint[state] * share);
      }
    }
  }

 private:
  using ByMember = std::array<std::array<double, Field::kMostStates>, 3>;

  template <class Visit>
  void for_each_state(const Visit& visit) const {
    const auto [first, second, third] = cliques_.states;
    std::size_t state = 0;
    for (std::uint32_t a = 0; a < first; ++a) {
      for (std::uint32_t b = 0; b < second; ++b) {
        for (std::uint32_t c = 0; c < third; ++c) visit(state++, a, b, c);
      }
    }
  }

  /// What each member believes without this clique's message.
  void incoming(std::size_t clique, const Buffer<double>& chances, ByMember& in) const {
    const double* ratio = ratios_.data() + clique * width_;
    for (std::size_t place = 0; place < 3; ++place) {
      in[place][0] = 1;
      if (cliques_.states[place] == 1) continue;
      const double* chance = &chances[field_.start(cliques_.members[clique][place])];
      in[place][0] = chance[0];
      for (std::uint32_t state = 1; state < cliques_.states[place]; ++state)
        in[place][state] = chance[state] / *ratio++;
    }
  }

  void sweep_any(const Buffer<double>& chances, Buffer<std::int64_t>& totals) {
    ByMember in;
    double* ratio = ratios_.data();
    for (std::size_t clique = 0; clique < cliques_.members.size(); ++clique) {
      incoming(clique, chances, in);
      ByMember out{};
      for_each_state([&](std::size_t state, std::uint32_t a, std::uint32_t b, std::uint32_t c) {
        out[0][a] += potential_[state] * in[1][b] * in[2][c];
        out[1][b] += potential_[state] * in[0][a] * in[2][c];
        out[2][c] += potential_[state] * in[0][a] * in[1][b];
      });
      for (std::size_t place = 0; place < 3; ++place) {
        for (std::uint32_t state = 1; state < cliques_.states[place]; ++state, ++ratio) {
          *ratio = std::sqrt(*ratio * out[place][state] / out[place][0]);
          totals[later_state(field_, cliques_.members[clique][place], state)] += fixed(std::log(*ratio));
        }
      }
    }
  }

  /// Cliques of one member all send the same message.
  void sweep_alone(Buffer<std::int64_t>& totals) {
    for (std::size_t state = 1; state <= width_ && !ratios_.empty(); ++state) {
      const double ratio = std::sqrt(ratios_[state - 1] * potential_[state] / potential_[0]);
      const std::int64_t logarithm = fixed(std::log(ratio));
      for (std::size_t clique = 0; clique < cliques_.members.size(); ++clique) {
        ratios_[clique * width_ + state - 1] = ratio;
        totals[later_state(field_, cliques_.members[clique][0], state)] += logarithm;
      }
    }
  }

  /// What a clique some way after this one will read of an array with `width` values for each variable.
  template <std::size_t Size, class Value>
  [[gnu::always_inline]] void prefetch(const Cliques::Three* members, const Value* values,
                                       std::size_t width) const {
    constexpr std::ptrdiff_t kAhead = 24;
    if (&cliques_.members.back() - members < kAhead) return;
    for (std::size_t place = 0; place < Size; ++place)
      __builtin_prefetch(values + width * members[kAhead][place]);
  }

  /// `sweep_any` written out for two or three members with two states each, as nearly all cliques are. Such
  /// a variable starts at twice its number.
  template <std::size_t Size>
  void sweep_binary(const Buffer<double>& chances, Buffer<std::int64_t>& totals) {
    struct Two {
      double off;
      double on;

      [[nodiscard]] double mix(double if_off, double if_on) const { return off * if_off + on * if_on; }
    };
    const double* potential = potential_.data();
    double* ratio = ratios_.data();
    for (const Cliques::Three& members : cliques_.members) {
      prefetch<Size>(&members, chances.data(), 2);
      const auto incoming = [&](std::size_t place) {
        const double* chance = &chances[2 * std::size_t{members[place]}];
        return Two{chance[0] * ratio[place], chance[1]};
      };
      const auto send = [&](std::size_t place, double off, double on) {
        ratio[place] = std::sqrt(ratio[place] * on / off);
      };
      const Two a = incoming(0);
      const Two b = incoming(1);
      const Two c = Size == 3 ? incoming(2) : Two{1, 0};
      // By the joint state of the first two.
      const auto over_c = [&](std::size_t state) {
        return Size == 3 ? c.mix(potential[2 * state], potential[2 * state + 1]) : potential[state];
      };
      const auto over_both = [&](const double* given_c) {
        return a.mix(b.mix(given_c[0], given_c[2]), b.mix(given_c[4], given_c[6]));
      };
      const std::array<double, 4> pair = {over_c(0), over_c(1), over_c(2), over_c(3)};
      if (Size == 3) send(2, over_both(potential), over_both(potential + 1));
      send(0, b.mix(pair[0], pair[1]), b.mix(pair[2], pair[3]));
      send(1, a.mix(pair[0], pair[2]), a.mix(pair[1], pair[3]));
      ratio += Size;
    }
    // In a loop of their own, the calls do not hold up the loads above.
    ratio = ratios_.data();
    for (const Cliques::Three& members : cliques_.members) {
      prefetch<Size>(&members, totals.data(), 1);
      for (std::size_t place = 0; place < Size; ++place) totals[members[place]] += fixed(std::log(*ratio++));
    }
  }

  const Field& field_;
  const Cliques& cliques_;
  std::size_t width_;
  std::vector<double> potential_;
  Buffer<double> ratios_;
};

}  // namespace residua::learning
