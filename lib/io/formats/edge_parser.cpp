#include "io/formats/edge_parser.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "io/text/plain_rows.hpp"
#include "io/text/stray_rows.hpp"

namespace residua {
namespace {

/// A spreadsheet saves a long number, or one in a narrow column, as 1.23457E+11, which many numbers become.
bool is_rounded(std::string_view name) {
  constexpr std::size_t kLongest = std::string_view("1.23457E+11").size();
  if (name.size() < 5 || name.size() > kLongest || name[name.size() - 3] != '+') return false;
  // So does %g, with a small e. R's short 1e+05 is exact.
  const char mark = name[name.size() - 4];
  return (mark == 'E' || (mark == 'e' && name.size() + 1 >= kLongest)) && is_number(name);
}

/// Whether the sample shows nothing but two short integers to a row.
bool lists_integer_pairs(const EdgeTable& table) {
  const auto is_short = [](std::string_view cell) {
    return cell.size() <= RecordReader::kMostPairDigits && integer_id(cell);
  };
  const TableLayout& layout = table.layout;
  return layout.columns.size() == 2 && !table.weight && !table.time && layout.column_holds(0, is_short) &&
         layout.column_holds(1, is_short);
}

}  // namespace

EdgeParser::EdgeParser(const EdgeTable& table, GraphCollector& collector,
                       const std::optional<MatrixSize>& size)
    : table_(table),
      collector_(collector),
      edges_(collector.edges()),
      has_size_(size),
      split_(collector.options().split),
      ends_{describe_end(table.ends.source, size ? std::optional(size->rows) : std::nullopt),
            describe_end(table.ends.target, size ? std::optional(size->columns) : std::nullopt)},
      weights_(learn_numbers(table.weight)),
      times_(collector.options().text, learn_numbers(table.time),
             table.time ? table.layout.columns[*table.time] : ""),
      has_integer_pairs_(!is_digit(split_) && lists_integer_pairs(table)),
      plain_(table.layout.columns.size()) {
  for (const SampleRow& row : table.layout.sample) {
    if (table.time && *table.time < row.cells.size()) times_.learn(time_text(row.cells));
  }
}

EdgeParser::End EdgeParser::describe_end(std::size_t column, std::optional<std::uint64_t> size) const {
  const TableLayout& layout = table_.layout;
  return {column, size ? Share{1, *size + 1} : Share{0, kTargetBit}, layout.column_holds(column, is_number),
          layout.column_holds(column, [](std::string_view cell) { return !is_number(cell); })};
}

// A column's decimal mark is the one it shows, or else the one that other columns of numbers show.
NumberReader EdgeParser::learn_numbers(std::optional<std::size_t> column) const {
  NumberReader numbers(collector_.options().text.decimal, table_.layout.dialect.separator);
  for (const bool own : {true, false}) {
    for (const SampleRow& row : table_.layout.sample) {
      for (std::size_t each = 0; column && each < row.cells.size(); ++each) {
        const bool is_endpoint = each == table_.ends.source || each == table_.ends.target;
        if (own ? each == *column : !is_endpoint) numbers.learn(row.cells[each]);
      }
    }
  }
  return numbers;
}

template <class Row>
std::string_view EdgeParser::time_text(const Row& row) {
  const std::size_t first = *table_.time;
  if (first >= row.size()) return {};
  if (table_.time_width == 1) return row[first];
  joined_time_ = row[first];
  for (std::size_t column = first + 1; column < std::min(first + table_.time_width, row.size()); ++column) {
    joined_time_.append(" ").append(row[column]);
  }
  return joined_time_;
}

void EdgeParser::parse(RecordReader& records) {
  // Trying the quick way costs a little, so after each miss it is left alone for some rows.
  constexpr int kRowsAfterMiss = 8;
  for (int slow_rows = 0;; --slow_rows) {
    if (slow_rows <= 0 && plain_.size() >= 2) {
      if (has_integer_pairs_) {
        add_integer_pairs(records);
      } else {
        records.take_plain_rows(plain_, [&] { return add_plain_row(); });
      }
      slow_rows = kRowsAfterMiss;
    }
    if (!records.next()) return;
    if (is_total(records.fields())) {
      ++totals_;
    } else if (is_data_row(table_.layout, records)) {
      add_row(records);
    }
  }
}

// "Total" may be a name, so the rest of the row must show that it is no edge.
bool EdgeParser::is_total(const Fields& row) const {
  const std::size_t label = total_label_column(row);
  if (label == row.size() || has_size_) return false;
  const auto is_no_name = [&](const End& end) {
    if (end.column == label) return end.all_numbers;
    const std::string_view cell = end.column < row.size() ? row[end.column] : "";
    return cell.empty() || (is_total_label(cell) && cell == row[label]) ||
           (end.no_numbers && is_number(cell));
  };
  const bool heads_values = label != ends_[0].column && label != ends_[1].column &&
                            table_.layout.column_holds(label, is_number_or_date);
  return is_no_name(ends_[0]) || is_no_name(ends_[1]) || heads_values;
}

VertexId EdgeParser::endpoint(std::string_view name, const End& end) {
  const std::string& column = table_.layout.columns[end.column];
  if (name.empty() || ((end.all_numbers || name[0] == '#') && is_missing(name))) {
    const bool is_group = collector_.options().listing == Listing::groups && end.column == ends_[0].column;
    throw InputError(
        fmt::format("{} is {}, and {}; fill it in or remove the row", column,
                    name.empty() ? "empty" : "the missing value " + shown(name),
                    is_group ? "--group needs a group in every row" : "an edge needs both ends"));
  }
  if (is_rounded(name)) {
    throw InputError(fmt::format(
        "the name {} is a number that a spreadsheet may have rounded; export {} again, formatted as text",
        shown(name), column));
  }
  const VertexId id = collector_.id_of(name);
  if (has_size_ && (id < end.ids.first || id >= end.ids.last)) {
    throw InputError(
        fmt::format("{} is not a number from 1 to {}, as the size line requires; fix the row or the size",
                    shown(name), end.ids.last - 1));
  }
  return id;
}

void EdgeParser::add_row(const RecordReader& record) {
  if (table_.layout.columns.size() < 2)
    throw InputError(
        "the start of the file shows no table of edges, yet this is a row; check that it is text");
  const double weight = table_.weight ? read_weight(cell_of(record, *table_.weight), weights_) : 0;
  const double time = table_.time ? times_.read(time_text(record.fields())) : 0;
  const std::size_t before = edges_.size();
  for_each_name(cell_of(record, ends_[0].column), split_, [&](std::string_view source_name) {
    const VertexId source = endpoint(source_name, ends_[0]);
    for_each_name(cell_of(record, ends_[1].column), split_, [&](std::string_view target_name) {
      edges_.target.push_back(endpoint(target_name, ends_[1]));
      edges_.source.push_back(source);
      if (table_.weight) edges_.weight.push_back(weight);
      if (table_.time) edges_.time.push_back(time);
    });
    if (edges_.size() - before > kMostEdgesPerRow) {
      throw InputError(
          fmt::format("--split makes more than the limit of {} edges of this row", kMostEdgesPerRow));
    }
    // A message with no recipients still has a sender.
    if (edges_.size() == before) edges_.declared.push_back(source);
  });
}

void EdgeParser::add_integer_pairs(RecordReader& records) {
  constexpr std::size_t kBatchRows = 1024;
  for (std::size_t added = kBatchRows; added == kBatchRows;) {
    const std::size_t before = edges_.size();
    std::array<Share, 2> ranges{};
    std::array<VertexId*, 2> columns{};
    for (const auto& [end, ids] :
         {std::pair(ends_[0], &edges_.source), std::pair(ends_[1], &edges_.target)}) {
      ids->resize(before + kBatchRows);
      ranges[end.column] = end.ids;
      columns[end.column] = ids->data() + before;
    }
    added = records.take_integer_pairs(ranges, columns, kBatchRows);
    edges_.source.resize(before + added);
    edges_.target.resize(before + added);
  }
}

// `id` is the cell's `plain_integer`.
[[gnu::always_inline]] inline bool EdgeParser::is_plain_end(VertexId id, const End& end) const {
  if (id != kNoVertex) return id - end.ids.first < end.ids.size();
  const std::string_view name = plain_[end.column];
  if (name.empty() || has_size_ || (split_ != 0 && name.find(split_) != kNone)) return false;
  return is_digit(name[0]) ? !is_rounded(name) : !end.all_numbers;
}

// Takes a row only if `add_row` would make the same one edge of it.
[[gnu::always_inline]] inline bool EdgeParser::add_plain_row() {
  const auto integer_in = [&](const End& end) {
    const std::string_view cell = plain_[end.column];
    return is_digit(*cell.data()) ? plain_integer(cell) : kNoVertex;
  };
  VertexId source = integer_in(ends_[0]);
  VertexId target = integer_in(ends_[1]);
  if (!is_plain_end(source, ends_[0]) || !is_plain_end(target, ends_[1])) return false;
  if (!is_digit(plain_[0][0]) && is_total_label(plain_[0])) return false;
  if (table_.layout.has_header && plain_[1] == table_.layout.columns[1]) return false;
  if (table_.weight) {
    const std::string_view cell = plain_[*table_.weight];
    const std::uint64_t whole = plain_integer(cell);
    edges_.weight.push_back(whole != kNoVertex ? static_cast<double>(whole) : read_weight(cell, weights_));
  }
  if (table_.time) {
    const std::uint64_t whole = times_.reads_numbers() ? plain_integer(plain_[*table_.time]) : kNoVertex;
    edges_.time.push_back(whole != kNoVertex && table_.time_width == 1 ? static_cast<double>(whole)
                                                                       : times_.read(time_text(plain_)));
  }
  if (source == kNoVertex) source = collector_.id_of_plain(plain_[ends_[0].column]);
  if (target == kNoVertex) target = collector_.id_of_plain(plain_[ends_[1].column]);
  edges_.source.push_back(source);
  edges_.target.push_back(target);
  return true;
}

}  // namespace residua
