#pragma once

#include <cstddef>
#include <limits>
#include <string_view>
#include <vector>

#include "io/text/header_words.hpp"
#include "io/text/text_input.hpp"

namespace residua {

struct SampleRow {
  Cells cells;
  TextPlace place;
  TextPlace next;       ///< Just after the row.
  bool marked = false;  ///< It starts with # or %.
};

/// The first records of a text.
using Sample = std::vector<SampleRow>;

/// Stops quietly at a malformed record: the dialect may be a wrong guess, and reading reports it otherwise.
Sample sample_rows(std::string_view text, const Dialect& dialect,
                   std::size_t most_rows = std::numeric_limits<std::size_t>::max());

/// The commonest number of cells in the rows from `first` on, and of equally common ones the latest.
std::size_t usual_width(const Sample& rows, std::size_t first = 0);

/// The separator of a table, from its first lines. `split` separates names inside a cell, so it is the last
/// choice. With `may_be_one_column`, text that nothing divides evenly gets '\n'.
char detect_separator(std::string_view head, char split, bool may_be_one_column);

}  // namespace residua
