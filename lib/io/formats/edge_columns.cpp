#include "io/formats/edge_columns.hpp"

#include <fmt/format.h>

#include "io/formats/edge_doubts.hpp"
#include "io/text/numbers.hpp"
#include "io/text/times.hpp"

namespace residua {
namespace {

/// Whether a column goes on with the time in the one before it.
bool continues_time(const TableLayout& layout, std::size_t column) {
  const auto has_clock = [&](std::size_t before) {
    return column >= before && layout.column_holds(column - before, is_clock);
  };
  return has_clock(0) || (layout.column_holds(column, is_clock_ending) && (has_clock(1) || has_clock(2)));
}

bool is_arrow(std::string_view cell) {
  return cell == "\u2192" || (cell.size() > 1 && cell.find_first_not_of("<->=") == kNone);
}

/// The columns that may be endpoints: those with no other use, and of more than two, those that are not
/// times or arrows.
std::vector<std::size_t> free_columns(const EdgeTable& table, std::optional<std::size_t> source,
                                      std::optional<std::size_t> target) {
  constexpr std::size_t kEnough = 3;
  const TableLayout& layout = table.layout;
  std::vector<std::size_t> columns;
  for (std::size_t column = 0; column < layout.columns.size() && columns.size() < kEnough; ++column) {
    const bool is_no_name = layout.columns.size() > 2 &&
                            (layout.column_holds(column, is_date) || continues_time(layout, column) ||
                             layout.column_holds(column, is_arrow));
    const bool is_used =
        column == table.weight || column == table.time || column == source || column == target;
    if (!is_no_name && !is_used) columns.push_back(column);
  }
  return columns;
}

bool looks_like_matrix(const TextInput& input, const TableLayout& layout) {
  constexpr std::size_t kWidestList = 8;
  const std::size_t width = layout.columns.size();
  const bool is_square = input.head_is_all() && layout.sample.size() == width && width > 4;
  if (!is_square && width <= kWidestList) return false;
  for (std::size_t column = 0; column < std::min(width, 2 * kWidestList); ++column) {
    if (!layout.column_holds(column, is_number)) return false;
  }
  return true;
}

ColumnPair choose_endpoints(const TextInput& input, const EdgeTable& table, const ReadOptions& options) {
  const TableLayout& layout = table.layout;
  std::optional<std::size_t> source;
  std::optional<std::size_t> target;
  if (!options.source.empty()) source = layout.find_column(input, source_flag(options), options.source);
  if (!options.target.empty()) target = layout.find_column(input, "--target", options.target);
  if (source && target) return {*source, *target};

  if (const std::optional<ColumnPair> named =
          layout.has_header ? named_endpoints(layout.columns) : std::nullopt) {
    const ColumnPair ends{source.value_or(named->source), target.value_or(named->target)};
    // "from" and "to" may head a period.
    if (ends.source != ends.target &&
        (layout.columns.size() == 2 || !layout.column_holds(ends.source, is_date)))
      return ends;
  }
  const std::vector<std::size_t> free = free_columns(table, source, target);
  const std::size_t needed = source || target ? 1 : 2;
  if (free.size() < needed) {
    input.refuse(
        layout.start.line,
        fmt::format(
            "an edge needs two columns of names, and {}; {}", layout.column_list(),
            endpoint_remedy(
                options, "give --separator if the columns are divided otherwise, or --source and --target")));
  }
  if (layout.has_header ? free.size() > needed : looks_like_matrix(input, layout)) {
    input.refuse(0, fmt::format("it is unclear which columns are the endpoints{}; {}: {}",
                                layout.has_header ? "" : ", and a matrix must be turned into a list of edges",
                                endpoint_remedy(options, "name them with --source and --target"),
                                layout.column_list()));
  }
  return {source.value_or(free[0]), target.value_or(free[needed - 1])};
}

}  // namespace

EdgeTable choose_edge_columns(const TextInput& input, TableLayout layout, const ReadOptions& options) {
  EdgeTable table{std::move(layout), {}, {}, {}};
  TableLayout& found = table.layout;
  if (found.sample.empty() && found.columns.size() < 2) return table;
  found.allows_ragged_rows = !found.has_header && !options.source.empty() && !options.target.empty();
  if (!options.weight.empty()) table.weight = found.find_column(input, "--weight", options.weight);
  if (!options.time.empty()) table.time = found.find_column(input, "--time", options.time);
  constexpr std::size_t kWidestTime = 4;
  while (table.time && found.dialect.separator == ' ' && table.time_width < kWidestTime &&
         continues_time(found, *table.time + table.time_width))
    ++table.time_width;
  table.ends = choose_endpoints(input, table, options);
  if (table.ends.source == table.ends.target) {
    input.refuse(
        0, fmt::format("{} and --target are the same column; {}", source_flag(options), found.column_list()));
  }
  return table;
}

EdgeTable detect_edge_table(const TextInput& input, const ReadOptions& options) {
  const TableHints hints{true, {options.source, options.target, options.weight, options.time}, options.split};
  EdgeTable table = choose_edge_columns(input, detect_layout(input, options.text, hints), options);
  refuse_doubtful_endpoints(input, table, options);
  return table;
}

}  // namespace residua
