#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "graph/adjacency.hpp"

namespace residua {

/// A long row's sum is spread over several slots and gathered in double precision: a hub's million equal
/// terms, added one by one in single precision, would be wrong in the second digit.
struct SplitRow {
  LocalId row;
  LocalId first_slot;
  LocalId slots;
};

/// Rows whose sums fit in the last-level cache together. Row r sums into slot r, unless it is split.
struct RowBand {
  LocalId rows = 0;
  LocalId slots = 0;
  std::vector<SplitRow> split_rows;
  std::vector<std::uint64_t> window_starts;  ///< Each window's first entry; one more ends the last.
};

/// A sparse matrix in the form that the product reads. Its rows are cut into bands, and a band's entries are
/// sorted by column. The vector is then read in order, which the memory system prefetches, and all the random
/// accesses go to the band's sums, which are in cache. The inner loop has no branch to mispredict.
///
/// An entry is 32 bits: its slot in the band, above its column within a window of columns.
struct Tiles {
  static constexpr int kWindowBits = 12;
  static constexpr LocalId kWindowColumns = LocalId{1} << kWindowBits;
  /// The other half of the slots is for split rows.
  static constexpr LocalId kMostBandRows = LocalId{1} << (31 - kWindowBits);
  /// Zeros follow the last entry, so that a loop may look this far ahead.
  static constexpr std::size_t kSpareEntries = 32;

  std::vector<RowBand> bands;
  Buffer<std::uint32_t> entries;
  Buffer<double> weights;  ///< One for each entry, or none if every weight is 1.
};

/// Where a row of the tiles is.
constexpr LocalId band_place(std::size_t band, std::size_t row) {
  return static_cast<LocalId>(band * Tiles::kMostBandRows + row);
}

/// The tiles of the transpose of `matrix`, with weights divided by `unit`. `band_rows` gives the bands'
/// sizes, and `places` the `band_place` of each column of `matrix`. Each list in `column_groups` gives the
/// rows of `matrix` that become consecutive columns, starting a new window.
Tiles transposed_tiles(const Adjacency& matrix, const std::vector<LocalId>& band_rows, Buffer<LocalId> places,
                       const std::vector<Span<const LocalId>>& column_groups, double unit);

/// What a matrix's bands are sized for. Any choice gives the same products.
struct Banding {
  std::size_t row_bytes = 32;  ///< Of the panels that will be multiplied.
  LocalId rows = 0;            ///< In a band; 0 chooses them from the matrix and this machine's caches.
};

/// The rows in a band, for a matrix of this order with this many nonzeros in a row on average.
LocalId band_rows_for(Banding banding, double order, double mean_degree, int ranks);

}  // namespace residua
