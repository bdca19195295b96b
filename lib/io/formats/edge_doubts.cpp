#include "io/formats/edge_doubts.hpp"

#include <fmt/format.h>

#include <cmath>
#include <set>

#include "graph/attributes.hpp"
#include "graph/vertex_names.hpp"
#include "io/text/numbers.hpp"

namespace residua {
namespace {

/// Fewer rows show a pattern by chance.
constexpr std::size_t kLeastRows = 3;

std::set<std::string_view> cells_in(const TableLayout& layout, std::size_t column) {
  std::set<std::string_view> cells;
  for (const SampleRow& row : layout.sample) {
    if (column < row.cells.size() && !is_missing(row.cells[column])) cells.insert(row.cells[column]);
  }
  return cells;
}

bool share_a_name(const TableLayout& layout, std::size_t first, std::size_t second) {
  const std::set<std::string_view> names = cells_in(layout, first);
  return std::any_of(layout.sample.begin(), layout.sample.end(), [&](const SampleRow& row) {
    return second < row.cells.size() && names.count(row.cells[second]) > 0;
  });
}

bool is_word(std::string_view cell) { return !is_number(cell); }

/// In seconds or milliseconds, from 2001 to 2033.
bool is_unix_time(std::string_view cell) {
  return (cell.size() == 10 || cell.size() == 13) && cell[0] == '1' && integer_id(cell);
}

bool is_integer(std::string_view cell) { return integer_id(cell).has_value(); }

/// Whether the first of three columns of integers counts the rows, and the others look like endpoints. A path
/// counts its rows in both ends, and weights take fewer values than ids.
bool numbers_rows_of_integers(const TableLayout& layout) {
  constexpr std::size_t kLeastCounted = 5;
  const Sample& rows = layout.sample;
  const VertexId first = integer_id(rows[0].cells[0]).value_or(kNoVertex);
  if (rows.size() < kLeastCounted || first > 1) return false;
  std::size_t steps = 0;
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const Cells& cells = rows[row].cells;
    if (cells.size() < 3 || integer_id(cells[0]) != first + row || !is_integer(cells[1]) ||
        !is_integer(cells[2]))
      return false;
    steps += integer_id(cells[1]) == first + row + 1 ? 1 : 0;
  }
  return 2 * steps < rows.size() && share_a_name(layout, 1, 2) &&
         2 * cells_in(layout, 2).size() >= cells_in(layout, 1).size();
}

/// Without a header the endpoints are the first two columns, unless one of them numbers the rows, times them
/// or says how the others are related, and so has nothing in common with them.
void refuse_shifted_endpoints(const TextInput& input, const EdgeTable& table, const ReadOptions& options) {
  const TableLayout& layout = table.layout;
  if (layout.columns.size() < 3 || table.ends.target != 1 || table.weight == 2 || table.time == 2) return;
  const auto holds = [&](std::size_t column, auto test) { return layout.column_holds(column, test); };
  const auto refuse_if_apart = [&](std::size_t odd, const char* what) {
    const std::size_t other = 1 - odd;
    if (!share_a_name(layout, other, 2) || share_a_name(layout, odd, other)) return;
    const std::string by_flags =
        fmt::format("say which columns are the endpoints, as in --source {} --target 3", other + 1);
    input.refuse(layout.start.line, fmt::format("column {} may hold {}, not names; {}", odd + 1, what,
                                                endpoint_remedy(options, by_flags)));
  };
  if (numbers_rows_of_integers(layout)) {
    input.refuse(
        layout.start.line,
        "column 1 may hold row numbers; " +
            endpoint_remedy(options, "give --source 2 --target 3 if so, or else --source 1 --target 2"));
  }
  if (holds(0, is_unix_time) && !holds(1, is_unix_time)) refuse_if_apart(0, "times");
  if (holds(0, is_number) && holds(1, is_word) && holds(2, is_word)) refuse_if_apart(0, "row numbers");
  if (holds(1, is_word) && (holds(2, is_word) || cells_in(layout, 1).size() == 1))
    refuse_if_apart(1, "kinds of edge");
}

/// Such as "(1, 2)" or "'Ann Lee' 'Bo Li'", where the separator has cut through what belongs together.
void refuse_enclosed_rows(const TextInput& input, const EdgeTable& table, const ReadOptions& options) {
  const auto is_left_open = [](std::string_view cell) {
    const std::size_t kind = std::string_view("(['").find(cell[0]);
    return kind != kNone && cell.find(")]'"[kind], 1) == kNone;
  };
  if (!table.layout.column_holds(table.ends.source, is_left_open)) return;
  input.refuse(table.layout.start.line,
               fmt::format("every name in {} opens a bracket or a single quote; remove them and use double "
                           "quotes, or {} if they are part of the names",
                           table.layout.columns[table.ends.source],
                           endpoint_remedy(options, "give --source and --target")));
}

bool is_small_integer(std::string_view cell) { return cell.size() < 4 && is_integer(cell); }

/// pandas writes a column of integers as reals once it has had a missing value.
bool is_whole_real(std::string_view cell) { return take_suffix(cell, ".0") && is_integer(cell); }

/// As a spreadsheet writes an integer with thousands separators, which a small one does not need.
bool is_grouped(std::string_view cell) {
  if (cell.find_first_not_of("0123456789") == kNone) return is_small_integer(cell);
  const auto is_large = [&](char mark) {
    const double number = parse_number(cell, mark).value_or(0);
    return number >= 1000 && number == std::floor(number);
  };
  return is_large('.') || is_large(',');
}

/// How a column spells 7000, where the sample shows it; otherwise empty.
std::string_view spelling_in(const TableLayout& layout, std::size_t column, bool beside_reals) {
  if (layout.column_holds(column, is_whole_real)) return "7000.0";
  if (layout.column_holds(column, is_small_integer)) return beside_reals ? "7000" : "";
  if (layout.column_holds(column, is_integer)) return "7000";
  return layout.column_holds(column, is_grouped) ? "7,000" : "";
}

/// A format applies to one column, and then a vertex has one name there and another elsewhere. `owner` says
/// whose the other column is.
void refuse_integers_spelled_apart(const TextInput& input, const TableLayout& layout, std::size_t column,
                                   const TableLayout& other_layout, std::size_t other,
                                   const std::string& owner, std::string_view remedy) {
  const std::string_view here = spelling_in(layout, column, other_layout.column_holds(other, is_whole_real));
  const std::string_view there = spelling_in(other_layout, other, layout.column_holds(column, is_whole_real));
  if (here.empty() || there.empty() || here == there) return;
  input.refuse(layout.start.line,
               fmt::format("{} spells numbers like {} and {}{} like {}, which are different names; {}",
                           layout.columns[column], here, other_layout.columns[other], owner, there, remedy));
}

}  // namespace

void refuse_doubtful_endpoints(const TextInput& input, const EdgeTable& table, const ReadOptions& options) {
  if (table.layout.sample.size() < kLeastRows) return;
  if (options.kind != GraphKind::bipartite) {
    refuse_integers_spelled_apart(input, table.layout, table.ends.source, table.layout, table.ends.target, "",
                                  "write both alike, or give --bipartite if they have no vertex in common");
  }
  if (!options.source.empty() || !options.target.empty()) return;
  if (options.listing == Listing::pairs && table.layout.has_header) return;
  refuse_enclosed_rows(input, table, options);
  if (!table.layout.has_header) refuse_shifted_endpoints(input, table, options);
}

void refuse_unlike_tables(const TextInput& input, const EdgeTable& table, const EdgeTable& earlier,
                          const std::string& earlier_name, const ReadOptions& options) {
  const Cells& columns = table.layout.columns;
  const Cells& earlier_columns = earlier.layout.columns;
  if (table.layout.sample.empty()) return;
  for (const auto end : {&ColumnPair::source, &ColumnPair::target}) {
    refuse_integers_spelled_apart(input, table.layout, table.ends.*end, earlier.layout, earlier.ends.*end,
                                  " of " + earlier_name, "write them alike in all files");
  }
  if (!earlier.layout.has_header) return;
  if (!table.layout.has_header) {
    const bool same_ends =
        table.ends.source == earlier.ends.source && table.ends.target == earlier.ends.target;
    if (same_ends || columns.size() != earlier_columns.size()) return;
    input.refuse(0, fmt::format("this file has no header, and that of {} puts the endpoints in other columns "
                                "than the first two; give it one, or give --source {} --target {}",
                                earlier_name, earlier.ends.source + 1, earlier.ends.target + 1));
  }
  // Headers that name their endpoints are understood, whatever their words and their order.
  const bool understood = named_endpoints(columns) && named_endpoints(earlier_columns);
  const auto compare = [&](const char* flag, const std::string& given, std::size_t column,
                           std::size_t before) {
    const std::string& name = earlier_columns[before];
    if (lower_case(columns[column]) == lower_case(name)) return;
    if (given.empty() ? understood : column_index(columns, name) == columns.size()) return;
    input.refuse(0, fmt::format("{} would be {} here and {} in {}; give only files of edges, and name the "
                                "columns that they share, or number them if only their names differ",
                                flag, shown(columns[column]), shown(name), earlier_name));
  };
  compare(source_flag(options), options.source, table.ends.source, earlier.ends.source);
  compare("--target", options.target, table.ends.target, earlier.ends.target);
  if (table.weight) compare("--weight", options.weight, *table.weight, *earlier.weight);
  if (table.time) compare("--time", options.time, *table.time, *earlier.time);
}

}  // namespace residua
