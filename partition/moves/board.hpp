#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>

#include "partition/grid.hpp"

namespace residua {

/// A part, as its two lines on the board.
struct Cell {
  std::uint16_t row = 0;
  std::uint16_t column = 0;

  friend bool operator==(Cell a, Cell b) { return a.row == b.row && a.column == b.column; }
  friend bool operator!=(Cell a, Cell b) { return !(a == b); }
};

/// The grid on which vertices move. Its rows and columns are numbered together as "lines", each kind padded
/// to whole SIMD vectors: the rows from 0, and the columns from `first_column`.
///
/// It is the layout's own grid, unless that is too long to keep a count for every line at every vertex. A
/// square then stands in for it: a net that meets few rows and few columns of the square meets few parts.
struct Board {
  static constexpr std::size_t kLanes = 8;
  static constexpr std::size_t kChunk = 2 * kLanes;  ///< `lines` is a multiple of this.
  static constexpr int kLongestThinGrid = 128;

  explicit Board(Grid grid) : parts(static_cast<std::size_t>(grid.parts())) {
    const bool squared = grid.rows > kLongestThinGrid && grid.rows > 8 * grid.columns;
    rows = static_cast<std::size_t>(squared ? std::ceil(std::sqrt(grid.parts())) : grid.rows);
    columns = (parts + rows - 1) / rows;
    whole_rows = squared || columns == 1;
    first_column = round_up(rows, kLanes);
    lines = round_up(first_column + columns, kChunk);
  }

  [[nodiscard]] std::size_t part_at(std::size_t row, std::size_t column) const {
    return row + rows * (column - first_column);
  }
  [[nodiscard]] std::size_t part_at(Cell cell) const { return part_at(cell.row, cell.column); }
  [[nodiscard]] Cell cell_of(std::size_t part) const {
    return {static_cast<std::uint16_t>(part % rows), static_cast<std::uint16_t>(first_column + part / rows)};
  }
  [[nodiscard]] std::size_t end_column() const { return first_column + columns; }

  std::size_t parts;  ///< The last column of a square may have cells beyond them.
  std::size_t rows;
  std::size_t columns;
  bool whole_rows;  ///< Whether a vertex's nonzeros all count towards its own part.
  std::size_t first_column;
  std::size_t lines;

 private:
  static std::size_t round_up(std::size_t count, std::size_t unit) {
    return (count + unit - 1) / unit * unit;
  }
};

}  // namespace residua
