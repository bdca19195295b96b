#pragma once

#include <cstdint>

#include "core/buffer.hpp"
#include "core/ids.hpp"
#include "core/span.hpp"

namespace residua {

/// Compressed rows over local ids. Each row's columns ascend and none repeats.
struct Adjacency {
  Buffer<std::uint64_t> offsets = {0};
  Buffer<LocalId> columns;
  Buffer<double> weights;  ///< One for each column, or none if every weight is 1.

  [[nodiscard]] LocalId rows() const { return static_cast<LocalId>(offsets.size() - 1); }
  [[nodiscard]] LocalId length(LocalId row) const {
    return static_cast<LocalId>(offsets[row + 1] - offsets[row]);
  }
  [[nodiscard]] Span<const LocalId> row(LocalId row) const {
    return {columns.data() + offsets[row], length(row)};
  }
  [[nodiscard]] double weight(std::uint64_t entry) const { return weights.empty() ? 1 : weights[entry]; }
};

/// A matrix entry's place, packed so that places sort by row and then by column.
constexpr std::uint64_t pack_entry(LocalId row, LocalId column) { return std::uint64_t{row} << 32 | column; }

/// Builds `rows` rows from packed entries in any order. Repeats are merged, and their weights, if given, add
/// up. With `mirrored`, each entry has row < column and also stands for its transpose, where that row exists.
Adjacency compress(Buffer<std::uint64_t> entries, Buffer<double> weights, LocalId rows, bool mirrored);

}  // namespace residua
