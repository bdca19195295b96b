#include "io/table.hpp"

#include <fmt/format.h>

#include <numeric>
#include <set>

#include "core/error.hpp"
#include "io/attribute_rows.hpp"
#include "io/formats/attribute_table.hpp"
#include "io/formats/edge_columns.hpp"
#include "io/formats/formats.hpp"
#include "io/text/stray_rows.hpp"

namespace residua {
namespace {

using RowTest = std::function<bool(const RecordReader&)>;

/// Reads all columns, starting with the `keys`, which no row may leave empty.
Table read_cells(TextInput& input, const TableLayout& layout, const std::vector<std::size_t>& keys,
                 const RowTest& skips = {}) {
  std::vector<std::size_t> order = keys;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (std::find(keys.begin(), keys.end(), column) == keys.end()) order.push_back(column);
  }
  Table table{{}, std::vector<StringList>(order.size()), {}, layout.dialect.separator};
  for (const std::size_t column : order) {
    table.columns.push_back(column < layout.columns.size() ? layout.columns[column]
                                                           : fmt::format("column {}", column + 1));
  }
  const auto add_row = [&](const RecordReader& record) {
    for (std::size_t index = 0; index < order.size(); ++index) {
      const std::string_view cell = cell_of(record, order[index]);
      if (cell.empty() && index < keys.size()) {
        throw InputError(fmt::format("{} is empty; fill it in or remove the row", table.columns[index]));
      }
      require_utf8(cell);
      table.cells[index].push_back(cell);
    }
    table.lines.push_back(record.line());
  };
  input.start_at(layout.start, layout.dialect);
  while (input.next_block()) {
    agree(input.comm(), [&] {
      input.parse_block([&](RecordReader& records) {
        while (records.next()) {
          if (!(skips && skips(records)) && is_data_row(layout, records)) add_row(records);
        }
      });
    });
  }
  return table;
}

/// Numbers would match integer ids by chance, so a first column of them is not trusted against a likelier
/// one.
std::size_t choose_id_column(const TextInput& input, const TableLayout& layout, const std::string& given) {
  if (!given.empty()) return layout.find_column(input, "--id-column", given);
  if (const std::optional<std::size_t> named = named_id_column(layout.columns)) return *named;
  if (!layout.has_header || names_vertices(layout.columns[0]) || !layout.column_holds(0, is_number)) return 0;
  for (std::size_t column = 1; column < layout.columns.size(); ++column) {
    if (!names_vertices(layout.columns[column]) || !layout.column_holds(column, is_number)) continue;
    std::set<std::string_view> distinct;
    for (const SampleRow& row : layout.sample) {
      if (column < row.cells.size()) distinct.insert(row.cells[column]);
    }
    if (distinct.size() < layout.sample.size()) continue;
    input.refuse(0,
                 fmt::format("the ids may be in {} or in {}; say which with --id-column 1 or --id-column {}",
                             shown(layout.columns[0]), shown(layout.columns[column]), column + 1));
  }
  return 0;
}

/// Collective. Drops the rows whose first cell is a word such as "Total" and no name, and counts them.
std::uint64_t drop_totals(const Communicator& comm, std::vector<StringList>& cells,
                          const VertexNames& names) {
  std::vector<std::size_t> rows;
  StringList labels;
  for (std::size_t row = 0; row < cells[0].size(); ++row) {
    if (!is_total_label(cells[0][row])) continue;
    rows.push_back(row);
    labels.push_back(cells[0][row]);
  }
  const Buffer<VertexId> ids = names.find(comm, labels);
  std::set<std::size_t> totals;
  for (std::size_t item = 0; item < ids.size(); ++item) {
    if (ids[item] == kNoVertex) totals.insert(rows[item]);
  }
  if (totals.empty()) return 0;
  for (StringList& column : cells) {
    const StringList all = std::exchange(column, {});
    for (std::size_t row = 0; row < all.size(); ++row) {
      if (totals.count(row) == 0) column.push_back(all[row]);
    }
  }
  return totals.size();
}

}  // namespace

Table read_table(const Communicator& comm, const std::string& path, const TextOptions& options) {
  TextInput input(comm, path, options.encoding);
  require_text(input);
  return read_cells(input, detect_layout(input, options, {}), {});
}

Table read_pairs(const Communicator& comm, const std::string& path, const TextOptions& options) {
  TextInput input(comm, path, options.encoding);
  require_text(input);
  ReadOptions edge_options;
  edge_options.text = options;
  edge_options.listing = Listing::pairs;
  const EdgeTable table = detect_edge_table(input, edge_options);
  return read_cells(input, table.layout, {table.ends.source, table.ends.target});
}

AttributeTable read_attribute_table(const Communicator& comm, const std::string& path,
                                    const std::string& id_column, const TextOptions& options,
                                    const VertexNames& names) {
  TextInput input(comm, path, options.encoding);
  require_text(input);
  const TableLayout layout = detect_layout(input, options, {false, {id_column}, 0});
  const std::size_t ids = choose_id_column(input, layout, id_column);
  std::uint64_t totals = 0;
  Table table = read_cells(input, layout, {ids}, [&](const RecordReader& record) {
    const bool is_total =
        cell_of(record, ids).empty() && total_label_column(record.fields()) < record.fields().size();
    totals += is_total ? 1 : 0;
    return is_total;
  });
  totals = comm.sum(totals + drop_totals(comm, table.cells, names));
  AttributeTable result{std::move(table.cells[0]), {}, {}};
  result.rows.id_column = ids;
  if (totals > 0) result.remarks.push_back(totals_remark(totals) + " in the attribute table");
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    result.rows.columns.push_back({table.columns[column], false, {}, std::move(table.cells[column])});
  }
  infer_column_types(comm, result.rows, {options.decimal, layout.dialect.separator}, input.name(),
                     result.remarks);
  if (layout.sample.empty() || !layout.has_header)
    result.remarks.push_back(
        fmt::format("the attribute table has no {}", layout.sample.empty() ? "rows" : "header"));
  return result;
}

VertexAttributes read_attributes(const Communicator& comm, const std::string& path, const VertexNames& names,
                                 const TextOptions& options) {
  AttributeTable table = read_attribute_table(comm, path, "", options, names);
  table.rows.ids = names.find(comm, table.names);
  // Rows of unknown names sort last on their rank, where they are cut off.
  VertexAttributes rows = send_attributes_home(comm, std::move(table.rows));
  rows.ids.erase(std::lower_bound(rows.ids.begin(), rows.ids.end(), kNoVertex), rows.ids.end());
  for (AttributeColumn& column : rows.columns) {
    column.numeric ? column.numbers.resize(rows.ids.size()) : column.texts.ends.resize(rows.ids.size());
  }
  return merge_attribute_rows(comm, std::move(rows), names, path);
}

}  // namespace residua
