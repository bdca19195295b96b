#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "core/buffer.hpp"
#include "core/ids.hpp"

namespace residua {

/// Consecutive rows of one length: few enough that their results are still in the first-level cache
/// afterwards.
struct RowRun {
  static constexpr LocalId kMostRows = 256;

  std::uint64_t first_entry;
  LocalId first_row;
  LocalId rows;
  LocalId length;
};

/// Rows in the form that the product reads, longest first. Their lengths need no array, and the processor
/// predicts where each ends.
struct SparseRows {
  /// The product prefetches this far ahead, so `columns` ends with as many zeros.
  static constexpr std::size_t kLookAhead = 48;

  std::vector<RowRun> runs;
  Buffer<LocalId> columns;
  Buffer<double> weights;  ///< None if every weight is 1.
};

}  // namespace residua
