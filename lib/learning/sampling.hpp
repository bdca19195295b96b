#pragma once

#include <cstdint>

#include "learning/table.hpp"

namespace residua::learning {

/// The rates at which candidate pairs were drawn. One that does not link had two chances: in an even draw,
/// and as the ends of a short random walk, which finds the hard cases that an even draw would miss.
struct Sampling {
  double linked = 1;  ///< The share of those that link.
  double even = 1;    ///< The share of all in the even draw.
  double walks = 0;   ///< The walks expected to join a pair, over its `closeness`.

  /// The chance for a pair that does not link.
  [[nodiscard]] double unlinked(double closeness) const;

  /// `Examples::offsets`, for a table with the graph's features.
  [[nodiscard]] Buffer<float> offsets(const FeatureTable& table, GraphKind kind) const;
};

/// This rank's share of some examples, as yet without columns or offsets.
struct Sample {
  Examples examples;
  Sampling rates;

  // Over all ranks, drawn or not.
  std::uint64_t new_links = 0;
  double candidates = 0;
};

// The candidates are the pairs that `earlier` does not link, of vertices that have links both there and in
// `active`. These are collective, and draw the same pairs on any rank count.

/// At most about `most` candidates, of which a quarter at most are links of `later`.
Sample draw_examples(const links::Network& earlier, const links::Network& active, const links::Network& later,
                     std::uint64_t most, std::uint64_t seed);

/// At most about `most` candidates, whatever becomes of them.
links::Pairs draw_candidates(const links::Network& earlier, std::uint64_t most, std::uint64_t seed);

}  // namespace residua::learning
