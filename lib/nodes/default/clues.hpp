#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include "core/buffer.hpp"

namespace residua::nodes {

/// The few columns that count most against one vertex, largest first.
struct Clues {
  static constexpr std::size_t kMost = 3;

  struct Clue {
    float size = 0;  ///< 0 for none.
    std::uint32_t column = 0;
    float expected = 0;  ///< A normal score, or the index of a category's label.
  };

  void offer(double size, std::size_t column, double expected) {
    if (static_cast<float>(size) <= best.back().size) return;
    Clue clue{static_cast<float>(size), static_cast<std::uint32_t>(column), static_cast<float>(expected)};
    bool placed = false;
    for (Clue& held : best) {
      placed = placed || clue.size > held.size;
      if (placed) std::swap(clue, held);
    }
  }

  std::array<Clue, kMost> best;
};

/// What a test of the features says of each owned vertex.
struct FeatureEvidence {
  Buffer<double> surprise;
  Buffer<Clues> clues;
};

}  // namespace residua::nodes
