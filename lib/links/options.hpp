#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>

#include "core/progress.hpp"
#include "links/pairs.hpp"

namespace residua::links {

/// Scores a pair (x, y) by the neighbours of y among the vertices most like x.
struct BigramOptions {
  std::size_t similar = 0;  ///< How many vertices are taken to be like x; 0 turns the modifier off.
  bool weighted = false;    ///< Each counts for its score with x, not for 1.
  bool add_base = false;    ///< The pair's own score is added.
  std::size_t rounds = 1;   ///< Each round's scores are the base of the next.
};

/// A method, its parameters and its modifiers. Messages name each by its flag; docs/link-scores.md defines
/// them.
struct ScoreOptions {
  std::string method;  ///< A name in `link_methods()`. Each job has its own default for an empty one.
  Sides sides = Sides::across;

  double beta = 0.005;
  std::optional<std::size_t>
      length;  ///< Of the longest walk; 0 for no limit. 4 by default, and 10 for SimRank.
  double restart = 0.15;
  double gamma = 0.8;
  std::size_t rank = 16;
  double tolerance = 1e-10;  ///< Of the methods that iterate.

  /// Walks are sampled only where counting them takes more steps than this, and then to this relative
  /// standard error. An error of 0 never samples.
  double exact_work = 3e10;
  double error = 0.1;

  BigramOptions bigrams;
  double prune = 0;  ///< The percentage of the links, lowest scores first, that is deleted before scoring.
  std::optional<double> decay;  ///< The share of its weight that a link keeps from one step to the next.
  bool recency = false;
  std::size_t change = 0;  ///< Gives the score's relative change over this many steps.

  /// Where leaving a link out takes a new start, links are left out in this many groups; 0 takes them singly.
  std::size_t folds = 0;

  std::uint64_t seed = 1;
  Progress progress;
};

}  // namespace residua::links
