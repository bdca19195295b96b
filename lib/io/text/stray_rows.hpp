#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

// What people and programs put around the rows of a table.
namespace residua {

/// Whether a line is a rule such as "----+----", a Markdown fence, or a database's "(14 rows)".
bool is_decoration(std::string_view line);

/// Whether a cell is a word such as "Total". It may still be a name.
bool is_total_label(std::string_view cell);

/// The column of a row's first cell that is not empty, if that is such a word; otherwise the row's size.
template <class Row>
std::size_t total_label_column(const Row& row) {
  const auto first = std::find_if(row.begin(), row.end(), [](const auto& cell) { return !cell.empty(); });
  return first != row.end() && is_total_label(*first) ? static_cast<std::size_t>(first - row.begin())
                                                      : row.size();
}

/// For the note on what was read.
std::string totals_remark(std::uint64_t rows);

}  // namespace residua
