#pragma once

#include <array>
#include <cstdint>
#include <string>
#include <vector>

#include "core/buffer.hpp"
#include "core/communicator.hpp"
#include "core/span.hpp"

namespace residua::learning {

/// A state that is not known, or a joint state without a feature.
inline constexpr std::uint32_t kUnset = ~std::uint32_t{0};

/// Cliques of up to three variables that share their potential.
struct Cliques {
  using Three = std::array<std::uint32_t, 3>;

  Three states;  ///< Of each member. The places that are not used come last, and have 1.
  /// By joint state, with the last member's changing fastest: the feature that counts it, or `kUnset`.
  std::vector<std::uint32_t> features;
  Buffer<Three> members = {};  ///< Of this rank's share.
};

/// A Markov network: the log-probability of a state is the weighted sum of its features, less a constant.
/// Every rank has all the variables, and a share of the cliques.
///
/// The first variables are links, with the states 0 and 1, and the rest are labels. The first two features
/// are the flat template: the number of links, and the sum of their `flat` log-odds. That sum also counts
/// once without a weight, so weights of 0 give the flat model.
struct Field {
  static constexpr std::uint32_t kMostStates = 16;

  Communicator comm;
  Buffer<float> flat;
  std::uint32_t label_states = 1;
  std::size_t labels = 0;
  std::vector<std::string> features = {"a link", "a link, times its flat log-odds"};
  std::vector<Cliques> cliques = {};

  [[nodiscard]] std::size_t variables() const { return flat.size() + labels; }
  /// Where a variable starts in an array by state.
  [[nodiscard]] std::size_t start(std::size_t variable) const {
    return variable <= flat.size() ? 2 * variable : 2 * flat.size() + (variable - flat.size()) * label_states;
  }
};

struct Beliefs {
  Buffer<double> chances;      ///< By state.
  std::vector<double> counts;  ///< Expected, by feature.
  std::size_t sweeps = 0;
  bool converged = false;

  [[nodiscard]] double of_link(std::size_t link) const { return chances[2 * link + 1]; }
};

struct PropagationOptions {
  /// The root mean square of a sweep's changes in log-odds. Above 0, the sweeps end as soon as they meet it
  /// or plainly will not, and in that case nothing is counted.
  double tolerance = 1e-3;
  std::size_t sweeps = 30;
  Span<const double> nudges = {};  ///< By state, if there are any: added to its log-probability.
  bool counts = true;              ///< Whether the expected counts are wanted.
};

/// Collective. Loopy sum-product from uniform messages, all updated at once and damped by a half. It is exact
/// on trees. `evidence` has the state of each variable, or `kUnset`. Sums are in fixed point, so the result
/// is the same however the cliques are shared out.
Beliefs propagate(const Field& field, Span<const double> weights, Span<const std::uint32_t> evidence,
                  const PropagationOptions& options = {});

}  // namespace residua::learning
