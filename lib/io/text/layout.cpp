#include "io/text/layout.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <optional>
#include <set>
#include <utility>

#include "core/error.hpp"
#include "core/plural.hpp"
#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"
#include "io/text/numbers.hpp"
#include "io/text/stray_rows.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

/// The rows that a header is compared with.
constexpr std::size_t kRowsCompared = 200;

bool rows_hold(const Sample& rows, std::size_t first, std::size_t column, bool (*test)(std::string_view)) {
  bool any = false;
  for (std::size_t row = first; row < std::min(rows.size(), first + kRowsCompared); ++row) {
    const Cells& cells = rows[row].cells;
    if (rows[row].marked || column >= cells.size() || is_missing(cells[column])) continue;
    if (!test(cells[column])) return false;
    any = true;
  }
  return any;
}

/// A row that names the endpoints, the id, or a column that the user asked for.
bool is_plain_header(const Cells& cells, const TableHints& hints) {
  const auto is_asked_for = [&](const std::string& name) {
    return !name.empty() && !is_number(name) && column_index(cells, name) < cells.size();
  };
  return (hints.lists_edges ? names_directions(cells) : named_id_column(cells).has_value()) ||
         std::any_of(hints.named_columns.begin(), hints.named_columns.end(), is_asked_for);
}

/// A row whose cells do not recur below, and are words above numbers or dates, or words usual in headers.
bool is_likely_header(const Sample& rows, std::size_t row, const TableHints& hints) {
  const Cells& cells = rows[row].cells;
  const std::size_t last = std::min(rows.size(), row + kRowsCompared);
  const std::set<std::string_view> own(cells.begin(), cells.end());
  const auto recurs = [&](const std::string& cell) { return !cell.empty() && own.count(cell) > 0; };
  std::set<std::string> words_below;
  for (std::size_t below = row + 1; below < last; ++below) {
    const Cells& others = rows[below].cells;
    if (others == cells) continue;
    if (std::any_of(others.begin(), others.end(), recurs)) return false;
    for (const std::string& cell : others) words_below.insert(header_word(cell));
  }

  std::size_t words_over_values = 0;
  std::size_t values_over_values = 0;
  for (std::size_t column = 0; column < cells.size(); ++column) {
    if (is_missing(cells[column]) || !rows_hold(rows, row + 1, column, is_number_or_date)) continue;
    ++(is_number_or_date(cells[column]) ? values_over_values : words_over_values);
  }
  if (words_over_values + values_over_values > 0) return values_over_values == 0;
  if (std::any_of(cells.begin(), cells.end(), is_number_or_date)) return false;

  const auto usual_words = std::count_if(cells.begin(), cells.end(), [&](const std::string& cell) {
    const std::string word = header_word(cell);
    return !word.empty() && words_below.count(word) == 0;
  });
  return usual_words >= (hints.lists_edges ? 2 : 1);
}

/// Whether a row cannot belong to a table of this width.
bool is_title(const SampleRow& row, std::size_t width) {
  const auto filled = std::count_if(row.cells.begin(), row.cells.end(),
                                    [](const std::string& cell) { return !cell.empty(); });
  return row.cells.size() != width || (filled == 1 && width > 1);
}

struct TableTop {
  std::size_t first_row = 0;  ///< The header if there is one; the rows before it are a title.
  bool has_header = false;
};

std::optional<std::size_t> find_plain_header(const Sample& rows, const TableHints& hints) {
  const std::size_t width = usual_width(rows);
  // A title may be as wide as the table by chance, but more than one such row, or one with numbers, is data.
  int full_rows = 0;
  for (std::size_t row = 0; row < std::min(rows.size(), kMostTitleLines + 1); ++row) {
    const Cells& cells = rows[row].cells;
    const bool is_apart = row > 0 && rows[row].place.line > rows[row - 1].next.line;
    const bool fits = cells.size() == width || (row == 0 && !is_title(rows[row], cells.size()) &&
                                                rows.size() > 1 && !is_plain_header(rows[1].cells, hints));
    if (fits && (full_rows <= 1 || (is_apart && full_rows <= 4)) && is_plain_header(cells, hints)) return row;
    if (rows[row].marked || is_title(rows[row], width)) continue;
    if (is_number_or_date(cells[0]) || std::all_of(cells.begin() + 1, cells.end(), is_number)) break;
    ++full_rows;
  }
  return std::nullopt;
}

TableTop find_top(const Sample& rows, Choice header, const TableHints& hints) {
  if (header != Choice::no) {
    if (const std::optional<std::size_t> row = find_plain_header(rows, hints)) return {*row, true};
  }
  const std::size_t width = usual_width(rows);
  const std::size_t last = std::min(rows.size() - 1, kMostTitleLines);
  std::size_t row = 0;
  while (row < last && is_title(rows[row], width) && !is_number_or_date(rows[row].cells[0])) ++row;
  if (header == Choice::yes || (header == Choice::detect && is_likely_header(rows, row, hints)))
    return {row, true};
  // Without a header, only words above a column of numbers are surely not broken rows.
  const auto has_value = [](const SampleRow& above) {
    return std::any_of(above.cells.begin(), above.cells.end(), is_number_or_date);
  };
  const bool are_words =
      std::none_of(rows.begin(), rows.begin() + static_cast<std::ptrdiff_t>(row), has_value);
  return {are_words && rows_hold(rows, row, 0, is_number_or_date) ? row : 0, false};
}

/// The last comment above the data, if it names the columns, as in SNAP's "# FromNodeId ToNodeId".
std::optional<Cells> commented_header(std::string_view preamble, const TableLayout& layout,
                                      const TableHints& hints) {
  preamble = trimmed(preamble);
  std::string_view line = preamble.substr(preamble.find_last_of("\r\n") + 1);
  if (!take_prefix(line, "#") && !take_prefix(line, "%")) return std::nullopt;
  for (const char separator : {layout.dialect.separator, ' '}) {
    const Sample rows = sample_rows(trimmed(line), {separator});
    if (rows.empty() || rows[0].cells.size() != usual_width(layout.sample)) continue;
    const Cells& cells = rows[0].cells;
    // Between blanks, prose such as "links from A to B" could pass for a header.
    const std::optional<ColumnPair> ends = named_endpoints(cells);
    const bool is_prose =
        separator == ' ' && ends && ends->source + 1 != ends->target && ends->target + 1 != ends->source;
    if (is_plain_header(cells, hints) && !is_prose) return cells;
  }
  return std::nullopt;
}

Cells column_names(Cells header) {
  std::set<std::string> used;
  for (std::size_t column = 0; column < header.size(); ++column) {
    std::string& name = header[column];
    if (name.empty()) name = fmt::format("column {}", column + 1);
    while (!used.insert(name).second) name += fmt::format(" ({})", column + 1);
  }
  return header;
}

/// A header of numbers, such as pandas' "0,1", is taken for a row where it recurs.
bool repeats_header(const std::vector<std::string_view>& fields, const Cells& columns) {
  if (fields.size() < columns.size() || (columns.size() > 1 && fields[1] != columns[1])) return false;
  std::string_view first = fields[0];
  take_prefix(first, kByteOrderMark);
  return (first.empty() ? "column 1" : first) == columns[0] && !is_number(first) &&
         std::equal(columns.begin() + 1, columns.end(), fields.begin() + 1);
}

/// Decides what lines such as "#a b" are, and drops those that are comments.
void settle_marked_rows(Sample& rows, const TextOptions& options, const TableHints& hints,
                        TableLayout& layout) {
  const auto is_marked = [](const std::string& cell) {
    return cell.size() > 1 && (cell[0] == '#' || cell[0] == '%');
  };
  Sample unmarked;
  std::copy_if(rows.begin(), rows.end(), std::back_inserter(unmarked),
               [](const SampleRow& row) { return !row.marked; });
  const std::size_t width = usual_width(unmarked.empty() ? rows : unmarked);
  const bool names_have_marks = std::any_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    return row.cells.size() == width && std::any_of(row.cells.begin() + 1, row.cells.end(), is_marked);
  });
  layout.marked_rows_are_data = options.comments == Choice::no || names_have_marks;
  if (options.comments != Choice::detect) return;
  if (!names_have_marks &&
      rows_hold(unmarked, unmarked.size() > 1 ? unmarked.size() / 2 : 0, 0, is_number_or_date)) {
    layout.dialect.comments = Dialect::Comments::all;
  }
  const auto is_comment = [&](const SampleRow& row) {
    if (!row.marked) return false;
    return row.cells.size() != width ||
           (layout.dialect.comments == Dialect::Comments::all && !is_plain_header(row.cells, hints));
  };
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_comment), rows.end());
}

/// Rows that may be totals would hide what the columns hold.
void drop_labelled_rows(Sample& rows) {
  const auto is_labelled = [](const SampleRow& row) {
    return total_label_column(row.cells) < row.cells.size();
  };
  if (std::all_of(rows.begin(), rows.end(), is_labelled)) return;
  rows.erase(std::remove_if(rows.begin(), rows.end(), is_labelled), rows.end());
}

/// R puts each row's number before it, in quotes, and gives that column no header.
bool has_row_numbers(std::string_view head, const Sample& rows, std::size_t header_width) {
  std::optional<VertexId> last;
  return !rows.empty() && std::all_of(rows.begin(), rows.end(), [&](const SampleRow& row) {
    const std::optional<VertexId> before = std::exchange(last, integer_id(row.cells[0]));
    return row.cells.size() == header_width + 1 && !row.cells.back().empty() &&
           head[row.place.offset] == '"' && last > before;
  });
}

}  // namespace

TableLayout detect_layout(const TextInput& input, const TextOptions& options, const TableHints& hints) {
  TableLayout layout;
  layout.dialect.separator = options.separator != 0
                                 ? options.separator
                                 : detect_separator(input.head(), hints.split, !hints.lists_edges);
  if (options.comments != Choice::detect) {
    layout.dialect.comments =
        options.comments == Choice::yes ? Dialect::Comments::all : Dialect::Comments::none;
  }
  Sample& rows = layout.sample = sample_rows(input.head(), layout.dialect);
  settle_marked_rows(rows, options, hints, layout);
  if (rows.empty()) return layout;

  const TableTop top = find_top(rows, options.header, hints);
  const SampleRow first = rows[top.first_row];
  rows.erase(rows.begin(),
             rows.begin() + static_cast<std::ptrdiff_t>(top.first_row + (top.has_header ? 1 : 0)));
  drop_labelled_rows(rows);
  layout.title_lines = top.first_row;
  layout.start = top.has_header ? first.next : first.place;
  layout.marked_rows_are_data = layout.marked_rows_are_data || (top.has_header && !first.marked);

  std::optional<Cells> header;
  if (top.has_header) {
    header = first.cells;
    if (first.marked && (*header)[0].size() > 1) (*header)[0].erase(0, 1);
    if (has_row_numbers(input.head(), rows, header->size())) header->emplace(header->begin());
  } else if (options.header == Choice::detect) {
    header = commented_header(input.head().substr(0, first.place.offset), layout, hints);
  }
  layout.has_header = header.has_value();
  Cells columns = header.value_or(Cells(usual_width(rows)));
  // A separator at the end of every line makes no column.
  const auto fills_last = [&](const SampleRow& row) {
    return row.cells.size() >= columns.size() && !row.cells[columns.size() - 1].empty();
  };
  while (header && columns.size() > 2 && columns.back().empty() &&
         std::none_of(rows.begin(), rows.end(), fills_last))
    columns.pop_back();
  layout.columns = column_names(std::move(columns));
  try {
    for (const std::string& name : layout.columns) require_utf8(name);
  } catch (const InputError& error) {
    input.refuse(first.place.line, error.what());
  }
  return layout;
}

bool is_data_row(const TableLayout& layout, const RecordReader& record) {
  const std::vector<std::string_view>& fields = record.fields();
  const Cells& columns = layout.columns;
  if (record.marked() && layout.dialect.comments == Dialect::Comments::spaced) {
    if (fields.size() != columns.size()) return false;
    if (!layout.marked_rows_are_data) {
      throw InputError(
          fmt::format("{} may start a comment or be a name; say which with --comments yes or --comments no",
                      shown(fields[0])));
    }
  }
  if (layout.has_header && repeats_header(fields, columns)) return false;
  if (fields.size() == columns.size()) return true;
  const bool by_blanks = layout.dialect.separator == ' ';
  if (fields.size() > columns.size()) {
    const auto extra = fields.begin() + static_cast<std::ptrdiff_t>(columns.size());
    const bool is_padding =
        std::all_of(extra, fields.end(), [](std::string_view field) { return field.empty(); });
    // What follows may be a comment, or the rest of a dictionary that NetworkX wrote.
    const bool is_remark =
        by_blanks && (*extra == "#" || (ends_with(fields.back(), "}") && columns.size() > 2));
    if (is_padding || is_remark) return true;
  } else if ((layout.has_header && !by_blanks && fields.size() > 1) ||
             (by_blanks && fields.size() > 2 && starts_with(fields[2], "{"))) {
    return true;
  }
  if (layout.allows_ragged_rows) return true;
  throw InputError(fmt::format("the row has {} where {} {}; fix the row, {}", plural(fields.size(), "field"),
                               layout.has_header ? "the header has" : "most have", columns.size(),
                               fields.size() > columns.size()
                                   ? "or put quotes around a name that holds the separator"
                                   : "or put # before it if it is not data"));
}

std::string TableLayout::description() const {
  constexpr std::string_view kSeparators = " \t,;|\n";
  const Cells kinds = {"space-separated", "tab-separated", "comma-separated", "semicolon-separated",
                       "bar-separated",   "one-column",    "delimited"};
  return fmt::format("{} text with {} header",
                     kinds[std::min(kSeparators.find(dialect.separator), kSeparators.size())],
                     has_header ? "a" : "no");
}

bool TableLayout::column_holds(std::size_t column, bool (*test)(std::string_view)) const {
  return rows_hold(sample, 0, column, test);
}

std::size_t TableLayout::find_column(const TextInput& input, std::string_view flag,
                                     const std::string& column) const {
  const std::size_t index = column_index(columns, column);
  if (index == columns.size()) {
    input.refuse(0, fmt::format("there is no column {} for {}; {}", shown(column), flag, column_list()));
  }
  return index;
}

std::string TableLayout::column_list() const {
  constexpr std::size_t kMostListed = 30;
  if (!has_header) return fmt::format("the table has no header, and columns 1 to {}", columns.size());
  Cells listed;
  for (std::size_t column = 0; column < std::min(columns.size(), kMostListed); ++column) {
    listed.push_back(fmt::format("{} {}", column + 1, shown(columns[column])));
  }
  return fmt::format("the columns are {}{}", fmt::join(listed, ", "),
                     columns.size() > kMostListed ? ", ..." : "");
}

}  // namespace residua
