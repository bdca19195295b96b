#include "io/table.hpp"

#include <fmt/format.h>

#include <numeric>

#include "core/error.hpp"
#include "io/attribute_rows.hpp"
#include "io/formats/attribute_table.hpp"
#include "io/formats/edge_columns.hpp"
#include "io/formats/formats.hpp"

namespace residua {
namespace {

/// Reads all columns, starting with the `keys`, which no row may leave empty.
Table read_cells(TextInput& input, const TableLayout& layout, const std::vector<std::size_t>& keys) {
  std::vector<std::size_t> order = keys;
  for (std::size_t column = 0; column < layout.columns.size(); ++column) {
    if (std::find(keys.begin(), keys.end(), column) == keys.end()) order.push_back(column);
  }
  Table table{{}, std::vector<StringList>(order.size()), {}};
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
          if (is_data_row(layout, records)) add_row(records);
        }
      });
    });
  }
  return table;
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
  const EdgeTable table = detect_edge_table(input, edge_options);
  return read_cells(input, table.layout, {table.ends.source, table.ends.target});
}

AttributeTable read_attribute_table(const Communicator& comm, const std::string& path,
                                    const std::string& id_column, const TextOptions& options) {
  TextInput input(comm, path, options.encoding);
  require_text(input);
  const TableLayout layout = detect_layout(input, options, {false, {id_column}, 0});
  const std::size_t ids = id_column.empty() ? named_id_column(layout.columns).value_or(0)
                                            : layout.find_column(input, "--id-column", id_column);
  Table table = read_cells(input, layout, {ids});
  AttributeTable result{std::move(table.cells[0]), {}, {}};
  for (std::size_t column = 1; column < table.columns.size(); ++column) {
    result.rows.columns.push_back({table.columns[column], false, {}, std::move(table.cells[column])});
  }
  infer_column_types(comm, result.rows, {options.decimal, layout.dialect.separator}, input.name(),
                     result.remarks);
  if (!layout.has_header) result.remarks.emplace_back("the attribute table has no header");
  return result;
}

VertexAttributes read_attributes(const Communicator& comm, const std::string& path, const VertexNames& names,
                                 const TextOptions& options) {
  AttributeTable table = read_attribute_table(comm, path, "", options);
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
