#pragma once

#include <string_view>

namespace residua {

enum class Layout { one_d, two_d };

constexpr std::string_view name_of(Layout layout) { return layout == Layout::one_d ? "1d" : "2d"; }

/// Every rank keeps a few numbers for each part.
inline constexpr int kMostParts = 1 << 18;

/// A grid of ranks. Vector entry i lives on rank `part[i]`, and nonzero (i, j) on `holder(part[i], part[j])`,
/// so a rank talks to at most `rows + columns - 2` others in a product.
struct Grid {
  int rows = 1;
  int columns = 1;

  friend constexpr bool operator==(Grid a, Grid b) { return a.rows == b.rows && a.columns == b.columns; }
  friend constexpr bool operator!=(Grid a, Grid b) { return !(a == b); }

  [[nodiscard]] constexpr int parts() const { return rows * columns; }
  [[nodiscard]] constexpr int holder(int row_part, int column_part) const {
    return row_part % rows + rows * (column_part / rows);
  }
};

/// The squarest grid of `parts` ranks, with no more columns than rows. In 1D, and for a prime, it is one
/// column, and each row of the matrix stays whole on its vertex's rank.
constexpr Grid grid_for(int parts, Layout layout = Layout::two_d) {
  int columns = 1;
  for (int divisor = 2; layout == Layout::two_d && divisor * divisor <= parts; ++divisor) {
    if (parts % divisor == 0) columns = divisor;
  }
  return {parts / columns, columns};
}

/// A prime number of parts has the same grid in both layouts, and counts as 2D.
constexpr Layout layout_of(Grid grid) {
  return grid == grid_for(grid.parts()) ? Layout::two_d : Layout::one_d;
}

}  // namespace residua
