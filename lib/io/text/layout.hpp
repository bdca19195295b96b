#pragma once

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "io/read_options.hpp"
#include "io/text/sample.hpp"

namespace residua {

/// What the caller expects of a table, which helps to find its separator and header.
struct TableHints {
  bool lists_edges = false;
  Cells named_columns;  ///< Columns that the user asked for.
  char split = 0;
};

/// How a text table is laid out. It follows from the head of the file, so it is the same on every rank.
struct TableLayout {
  Dialect dialect;
  TextPlace start;  ///< Of the first row of data.
  bool has_header = false;
  Cells columns;  ///< Distinct and not empty: the header's cells, or "column 1" and so on.
  std::size_t title_lines = 0;
  bool allows_ragged_rows = false;
  /// Whether a row such as "#a b" is data. If that is unclear and one turns up, the file is refused.
  bool marked_rows_are_data = false;
  Sample sample;  ///< The first rows of data.

  /// Such as "comma-separated text with a header".
  [[nodiscard]] std::string description() const;
  /// Whether the sample has values in a column, and all pass the test.
  [[nodiscard]] bool column_holds(std::size_t column, bool (*test)(std::string_view)) const;
  /// The column that a flag gives by name or number. Refuses the input if there is none.
  [[nodiscard]] std::size_t find_column(const TextInput& input, std::string_view flag,
                                        const std::string& column) const;
  /// The columns, for a message.
  [[nodiscard]] std::string column_list() const;
};

/// Call it on all ranks; it does not communicate.
TableLayout detect_layout(const TextInput& input, const TextOptions& options, const TableHints& hints);

/// Checks a record against the layout, and says whether it is a row of data: it may also be a comment, or the
/// header again in files that were joined. Throws InputError if it does not fit.
bool is_data_row(const TableLayout& layout, const RecordReader& record);

/// A row's cell, which is empty if the row stops short of it.
inline std::string_view cell_of(const RecordReader& record, std::size_t column) {
  return column < record.fields().size() ? record.fields()[column] : std::string_view();
}

}  // namespace residua
