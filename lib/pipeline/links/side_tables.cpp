#include "pipeline/links/side_tables.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <numeric>

#include "core/error.hpp"
#include "io/attribute_rows.hpp"
#include "io/text/stray_rows.hpp"
#include "io/text/strings.hpp"
#include "io/text/times.hpp"
#include "pipeline/links/side_columns.hpp"

namespace residua {
namespace {

using learning::Entity;
using learning::SideTable;
using learning::TableSchema;

constexpr std::size_t kMostColumns = 32;
/// The first rows, from which the spelling of times is learned.
constexpr std::size_t kTimesSampled = 1000;

/// Drops the rows that start with a word such as "Total" and have an empty cell.
void drop_totals(Table& table) {
  Buffer<std::size_t> kept;
  std::vector<std::string_view> cells(table.cells.size());
  for (std::size_t row = 0; row < table.rows(); ++row) {
    for (std::size_t column = 0; column < cells.size(); ++column) cells[column] = table.cells[column][row];
    if (total_label_column(cells) == cells.size() || std::count(cells.begin(), cells.end(), "") == 0)
      kept.push_back(row);
  }
  if (kept.size() == table.rows()) return;
  for (StringList& column : table.cells) {
    const StringList all = std::exchange(column, {});
    for (const std::size_t row : kept) column.push_back(all[row]);
  }
  for (std::size_t row = 0; row < kept.size(); ++row) table.lines[row] = table.lines[kept[row]];
  table.lines.resize(kept.size());
}

SideText read_text(const Communicator& comm, const InputRows& rows, const std::string& path) {
  TextOptions options = rows.files.read.text;
  options.separator = 0;
  options.header = Choice::yes;
  SideText text{path, read_table(comm, path, options), {}, {}};
  Table& table = text.table;
  drop_totals(table);
  // pandas and R put the rows' numbers first, without a header.
  if (table.columns.size() > 2 && table.columns[0] == "column 1") {
    table.columns.erase(table.columns.begin());
    table.cells.erase(table.cells.begin());
    text.remarks.emplace_back("the first column has no header, and is unused");
  }
  require_input(comm.any(table.rows() > 0), path + ": the table has no rows below its header");
  require_input(table.columns.size() > 1 && table.columns.size() <= kMostColumns,
                fmt::format("{}: a side table needs from 2 to {} columns, and this has {}", path,
                            kMostColumns, table.columns.size()));
  const Buffer<VertexId> ids = rows.data.names.find(comm, table.columns);
  VertexAttributes typed;
  for (std::size_t column = 0; column < table.columns.size(); ++column) {
    const std::string& header = table.columns[column];
    require_input(
        ids[column] == kNoVertex && !is_number_or_date(header),
        fmt::format("{}: the first row holds {}, so it is no header; add one that names the columns", path,
                    shown(header)));
    require_input(!starts_with(header, "column ") || !is_number(header.substr(7)) ||
                      !comm.any(!table.cells[column].bytes.empty()),
                  fmt::format("{}: {} has no header; start the table with one row that names all its columns",
                              path, header));
    typed.columns.push_back({header, false, {}, table.cells[column]});
  }
  infer_column_types(comm, typed, {options.decimal, table.separator}, path, text.remarks);
  for (AttributeColumn& column : typed.columns) column.texts = {};
  text.typed = std::move(typed.columns);
  return text;
}

Buffer<double> read_times(const Communicator& comm, const InputRows& rows, const SideText& text,
                          std::size_t column) {
  const Table& table = text.table;
  const StringList& cells = table.cells[column];
  StringList mine;
  for (std::size_t row = 0; row < std::min(kTimesSampled, cells.size()); ++row) mine.push_back(cells[row]);
  const StringList sample = gather_strings(comm, mine);
  const std::vector<std::uint64_t> lines =
      comm.gather_all(Span<const std::uint64_t>(table.lines.data(), mine.size()));
  std::vector<std::size_t> order(lines.size());
  std::iota(order.begin(), order.end(), 0);
  std::sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return lines[a] < lines[b]; });
  order.resize(std::min(kTimesSampled, order.size()));
  const TextOptions& options = rows.files.read.text;
  TimeReader reader(options, {options.decimal, table.separator}, table.columns[column]);
  for (const std::size_t row : order) reader.learn(sample[row]);
  Buffer<double> times(cells.size());
  agree(comm, [&] {
    for (std::size_t row = 0; row < times.size(); ++row) {
      try {
        times[row] = reader.read(cells[row]);
      } catch (const InputError& error) {
        std::string cause = error.what();
        if (const std::size_t flag = cause.find("--time "); flag != kNone)
          cause.replace(flag, 6, "--table-times");
        throw InputError(fmt::format("{}:{}: {}", text.path, table.lines[row], cause));
      }
    }
  });
  const bool dates = rows.data.time_format.dates();
  require_input(
      reader.format().dates() == dates,
      fmt::format("{}: the graph's times are {}, and those in {} are not; write them alike, or name other "
                  "columns or none with --table-times",
                  text.path, dates ? "dates" : "numbers", shown(table.columns[column])));
  return times;
}

/// A name that the graph lacks may still join the rows that have it.
Buffer<Entity> entities_of(const Communicator& comm, const StringList& cells, const VertexNames* names) {
  const Buffer<VertexId> ids =
      names != nullptr ? names->find(comm, cells) : Buffer<VertexId>(cells.size(), kNoVertex);
  Buffer<Entity> entities(cells.size());
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const std::string_view cell = cells[row];
    entities[row] = cell.empty()            ? learning::kNoEntity
                    : names == nullptr      ? learning::value_entity(cell)
                    : ids[row] != kNoVertex ? learning::vertex_entity(ids[row])
                                            : learning::vertex_entity(hash_name(cell) | kNamedBit);
  }
  return entities;
}

SideTable convert(const Communicator& comm, const InputRows& rows, SideText& text,
                  const TableSchema& schema) {
  const auto find = [&](const std::string& header) {
    const std::vector<std::string>& all = text.table.columns;
    const std::size_t column = column_index(all, header);
    require_input(
        column < all.size(),
        fmt::format(
            "{}: there is no column {}, as {} had; give the tables in the order that the model learned from",
            text.path, shown(header), schema.name));
    return column;
  };
  SideTable table{schema, {}};
  for (const TableSchema::Key& key : schema.keys) {
    StringList& cells = text.table.cells[find(key.header)];
    const bool has_vertices = key.kind <= learning::kTargets;
    table.keys.push_back(entities_of(comm, cells, has_vertices ? &rows.data.names : nullptr));
    if (!has_vertices) table.spellings.push_back(std::move(cells));
  }
  for (const std::string& header : schema.measures) {
    AttributeColumn& column = text.typed[find(header)];
    require_input(column.numeric,
                  fmt::format("{}: the measure {} has cells that are not numbers; fix or empty them",
                              text.path, shown(header)));
    table.measures.push_back(std::move(column.numbers));
  }
  if (!schema.time.empty()) table.times = read_times(comm, rows, text, find(schema.time));
  return table;
}

std::string describe_columns(const TableSchema& schema, bool timed) {
  std::vector<std::string> columns;
  for (const TableSchema::Key& key : schema.keys)
    columns.push_back(key.header + (key.kind <= learning::kTargets ? " (vertices)" : " (key)"));
  for (const std::string& measure : schema.measures) columns.push_back(measure + " (measure)");
  if (timed) columns.push_back(schema.time.empty() ? "no times" : schema.time + " (time)");
  return fmt::format("{}", fmt::join(columns, ", "));
}

template <class FindSchemas>
std::vector<SideTable> load(Job& job, const InputRows& rows, const links::Network& network,
                            const std::vector<std::string>& paths, double end,
                            const FindSchemas& schemas_of) {
  std::vector<SideText> texts;
  for (const std::string& path : paths) texts.push_back(read_text(job.comm, rows, path));
  const std::vector<TableSchema> schemas = schemas_of(texts);
  std::vector<SideTable> tables;
  for (std::size_t table = 0; table < texts.size(); ++table)
    tables.push_back(convert(job.comm, rows, texts[table], schemas[table]));
  if (end != links::kInfinity) drop_later_rows(tables, network, end);
  for (std::size_t table = 0; table < texts.size(); ++table) {
    const auto all = job.comm.sum<std::uint64_t>(texts[table].table.rows());
    const auto later = all - job.comm.sum<std::uint64_t>(tables[table].rows());
    std::vector<std::string> clauses = {fmt::format("{}: {} rows", paths[table], all),
                                        describe_columns(schemas[table], rows.data.edges.timed)};
    if (later > 0) clauses.push_back(fmt::format("{} rows that are not known by then are set aside", later));
    clauses.insert(clauses.end(), texts[table].remarks.begin(), texts[table].remarks.end());
    job.progress.note(fmt::format("{}", fmt::join(clauses, "; ")));
  }
  return tables;
}

}  // namespace

std::vector<SideTable> load_side_tables(Job& job, const InputRows& rows, const links::Network& network,
                                        const SideTableFiles& files, double end) {
  const auto find = [&](const std::vector<SideText>& texts) {
    return find_schemas(texts, rows, network, files);
  };
  return job.timed("load", [&] { return load(job, rows, network, files.paths, end, find); });
}

std::vector<SideTable> load_side_tables(Job& job, const InputRows& rows, const links::Network& network,
                                        const std::vector<std::string>& paths,
                                        const std::vector<TableSchema>& schemas, double end) {
  const auto given = [&](const std::vector<SideText>& /*texts*/) { return schemas; };
  return job.timed("load", [&] { return load(job, rows, network, paths, end, given); });
}

}  // namespace residua
