#include "io/csv.hpp"

#include <fmt/compile.h>

#include <algorithm>
#include <ostream>

#include "report/document.hpp"

namespace residua {
namespace {

using Line = std::vector<std::string>;

std::string text_of(const Value& value) {
  return std::visit(
      [](const auto& content) -> std::string {
        using Content = std::decay_t<decltype(content)>;
        if constexpr (std::is_arithmetic_v<Content>) {
          return fmt::format(FMT_COMPILE("{}"), content);
        } else if constexpr (std::is_same_v<Content, std::string>) {
          return content;
        } else {
          return {};
        }
      },
      value.content);
}

Line headings(const std::vector<ResultColumn>& columns) {
  Line line;
  for (const ResultColumn& column : columns) {
    if ((column.formats & kInCsv) == 0) continue;
    const Line own = column.columns.empty() ? Line{column.heading()} : headings(column.columns);
    line.insert(line.end(), own.begin(), own.end());
  }
  return line;
}

std::vector<Line> lines_of_row(const std::vector<ResultColumn>& columns, const Value& row);

/// At least one line, even for an empty list.
std::vector<Line> lines_of_cell(const ResultColumn& column, const Value& cell) {
  const List* items = std::get_if<List>(&cell.content);
  if (items == nullptr) return {{text_of(cell)}};
  if (items->empty()) return {Line(headings({column}).size())};
  std::vector<Line> lines;
  for (const Value& item : *items) {
    const std::vector<Line> own =
        column.columns.empty() ? std::vector<Line>{{text_of(item)}} : lines_of_row(column.columns, item);
    lines.insert(lines.end(), own.begin(), own.end());
  }
  return lines;
}

/// Sets the cells' lines side by side. A cell with fewer lines than another repeats its last.
std::vector<Line> lines_of_row(const std::vector<ResultColumn>& columns, const Value& row) {
  std::vector<Line> lines(1);
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if ((columns[index].formats & kInCsv) == 0) continue;
    const std::vector<Line> cell = lines_of_cell(columns[index], std::get<List>(row.content).at(index));
    if (cell.size() > lines.size()) lines.resize(cell.size(), Line(lines.back()));
    for (std::size_t line = 0; line < lines.size(); ++line) {
      const Line& part = cell[std::min(line, cell.size() - 1)];
      lines[line].insert(lines[line].end(), part.begin(), part.end());
    }
  }
  return lines;
}

/// Adds the one line of a row that shows no list, and says whether it is such a row.
bool add_plain_row(const std::vector<ResultColumn>& columns, const List& cells, std::string& text) {
  const std::size_t start = text.size();
  for (std::size_t index = 0; index < columns.size(); ++index) {
    if ((columns[index].formats & kInCsv) == 0) continue;
    const Value& cell = cells.at(index);
    if (std::holds_alternative<List>(cell.content)) {
      text.resize(start);
      return false;
    }
    const auto* name = std::get_if<std::string>(&cell.content);
    text.append(name != nullptr ? csv_field(*name) : text_of(cell)).push_back(',');
  }
  if (text.size() > start) text.back() = '\n';
  return text.size() > start;
}

void write_table(const ResultTable& table, std::ostream& out) {
  out << csv_row(headings(table.columns));
  const auto spell = [&](const List& rows, std::string& text) {
    for (const Value& row : rows) {
      if (add_plain_row(table.columns, std::get<List>(row.content), text)) continue;
      for (const Line& line : lines_of_row(table.columns, row)) text += csv_row(line);
    }
  };
  table.spell_rows(spell, [&](std::string_view text) { out << text; });
}

}  // namespace

void write_csv(const Document& document, std::ostream& out) {
  ResultTable fields;
  List values;
  const ResultTable* chosen = &fields;
  for (const auto& part : document.parts) {
    const auto* table = std::get_if<ResultTable>(&part);
    if (table != nullptr && (table->formats & kInCsv) != 0) chosen = table;
    if (const auto* field = std::get_if<Document::Field>(&part)) {
      fields.columns.push_back({field->key, "", field->formats});
      values.push_back(field->value);
    }
  }
  fields.add_row(std::move(values));
  write_table(*chosen, out);
}

}  // namespace residua
