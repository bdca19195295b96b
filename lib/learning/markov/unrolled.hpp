#pragma once

#include <algorithm>

#include "learning/markov/model.hpp"
#include "learning/markov/templates.hpp"

namespace residua::learning {

/// As an `Instance` lists it.
inline links::Pair spelling_of(GraphKind kind, links::Pair pair) {
  return kind == GraphKind::undirected ? pair.ascending() : pair;
}

inline double log_odds_of(double chance, double otherwise) {
  constexpr double kLargest = 30;
  return std::clamp(std::log(chance / otherwise), -kLargest, kLargest);
}

/// A model's network on one graph.
struct Unrolled {
  /// Collective.
  Unrolled(LearnedScorer& flat, const VertexAttributes& attributes, const MarkovModel& model);

  /// Collective. The weights that suit one graph can be too strong for another, where they set off a chain of
  /// links that never ends. They are then scaled toward the flat model's until the beliefs settle.
  [[nodiscard]] Beliefs settled_beliefs(std::vector<double> weights, const Progress& progress) const;

  Instance instance;
  Field field;
  Buffer<std::uint32_t> given;  ///< By variable: its state, or `kUnset`.
};

}  // namespace residua::learning
