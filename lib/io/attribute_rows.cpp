#include "io/attribute_rows.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "core/error.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

void pad(AttributeColumn& column, std::size_t rows) {
  if (column.numeric) {
    column.numbers.resize(rows, std::nan(""));
  } else {
    column.texts.ends.resize(rows, column.texts.bytes.size());
  }
}

/// Digits that a double would not give back: they start with a zero, or are past 2^53.
bool is_code(std::string_view cell) {
  constexpr std::string_view kLargestExact = "9007199254740992";
  const bool is_long = std::pair(cell.size(), cell) > std::pair(kLargestExact.size(), kLargestExact);
  return cell.size() > 1 && (cell[0] == '0' || is_long) && std::all_of(cell.begin(), cell.end(), is_digit);
}

/// As pandas and R write the result of a division by zero.
bool is_infinite(std::string_view cell) {
  if (!take_prefix(cell, "-")) take_prefix(cell, "+");
  return cell.size() <= 8 && (lower_case(cell) == "inf" || lower_case(cell) == "infinity");
}

/// Collective. The decimal mark that any rank's cells show, or 0.
char shared_mark(const Communicator& comm, const StringList& cells, NumberReader numbers) {
  for (std::size_t row = 0; row < cells.size() && numbers.mark() == 0; ++row) numbers.learn(cells[row]);
  return static_cast<char>(comm.max<int>(numbers.mark()));
}

/// Collective. Turns a column into numbers if it can, and returns a remark, which may be empty.
std::string make_numeric(const Communicator& comm, AttributeColumn& column, const NumberReader& numbers,
                         const std::string& file) {
  const StringList& cells = column.texts;
  Buffer<double> values(cells.size(), std::nan(""));
  std::vector<std::uint64_t> counts = {0, 0, 0};
  std::uint64_t& number_count = counts[0];
  std::uint64_t& word_count = counts[1];
  std::uint64_t& infinite_count = counts[2];
  StringList word;
  std::exception_ptr doubt;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    try {
      const std::optional<double> value = is_code(cells[row]) ? std::nullopt : numbers.read(cells[row]);
      if (value) {
        values[row] = *value;
        ++number_count;
      } else if (is_infinite(cells[row])) {
        ++infinite_count;
      } else if (!is_missing(cells[row]) && word_count++ == 0) {
        word.push_back(shown(cells[row]));
      }
    } catch (const InputError& error) {
      doubt = std::make_exception_ptr(
          InputError(fmt::format("{}: in column {}, {}", file, shown(column.name), error.what())));
    }
  }
  comm.sum_each(counts);
  if (word_count > 0) {
    if (word_count > number_count) return {};
    return fmt::format("attribute {} is text because of {}", shown(column.name),
                       gather_strings(comm, word)[0]);
  }
  if (infinite_count > number_count) return {};
  share_error(comm, doubt);
  column = {column.name, true, std::move(values), {}};
  if (infinite_count == 0) return {};
  return fmt::format("{} infinite value{} of attribute {} read as missing", infinite_count,
                     infinite_count == 1 ? "" : "s", shown(column.name));
}

/// One row for each run of equal ids. `refuse` is told the second of two rows that disagree.
template <class Refuse>
AttributeColumn merged_column(const AttributeColumn& column, const Buffer<VertexId>& ids,
                              const Refuse& refuse) {
  AttributeColumn merged{column.name, column.numeric, {}, {}};
  for (std::size_t first = 0, last = 0; first < ids.size(); first = last) {
    std::size_t chosen = first;
    for (last = first + 1; last < ids.size() && ids[last] == ids[first]; ++last) {
      const std::string value = column.text(last);
      if (column.text(chosen).empty()) chosen = last;
      if (!value.empty() && value != column.text(chosen)) refuse(chosen, last);
    }
    if (column.numeric) {
      merged.numbers.push_back(column.numbers[chosen]);
    } else {
      merged.texts.push_back(column.texts[chosen]);
    }
  }
  return merged;
}

}  // namespace

void append_attributes(VertexAttributes& all, const VertexAttributes& rows) {
  const std::size_t before = all.ids.size();
  std::map<std::string, std::size_t> indices;
  for (const AttributeColumn& column : all.columns) indices.emplace(column.name, indices.size());
  for (const AttributeColumn& added : rows.columns) {
    const auto [entry, is_new] = indices.emplace(added.name, all.columns.size());
    if (is_new) pad(all.columns.emplace_back(AttributeColumn{added.name, added.numeric, {}, {}}), before);
    AttributeColumn& column = all.columns[entry->second];
    if (column.numeric && added.numeric) {
      column.numbers.insert(column.numbers.end(), added.numbers.begin(), added.numbers.end());
      continue;
    }
    for (std::size_t row = 0; column.numeric && row < before; ++row) column.texts.push_back(column.text(row));
    column.numeric = false;
    release(column.numbers);
    for (std::size_t row = 0; row < rows.ids.size(); ++row) column.texts.push_back(added.text(row));
  }
  all.ids.insert(all.ids.end(), rows.ids.begin(), rows.ids.end());
  for (AttributeColumn& column : all.columns) pad(column, all.ids.size());
}

void infer_column_types(const Communicator& comm, VertexAttributes& rows, const NumberReader& numbers,
                        const std::string& file, std::vector<std::string>& remarks) {
  std::vector<char> marks;
  for (const AttributeColumn& column : rows.columns)
    marks.push_back(shared_mark(comm, column.texts, numbers));
  // A column that does not show its decimal mark has that of the others.
  const char usual = marks.empty() ? '\0' : *std::max_element(marks.begin(), marks.end());
  for (std::size_t index = 0; index < marks.size(); ++index) {
    const NumberReader marked = numbers.with_mark(marks[index] != 0 ? marks[index] : usual);
    std::string remark = make_numeric(comm, rows.columns[index], marked, file);
    if (!remark.empty()) remarks.push_back(std::move(remark));
  }
}

VertexAttributes merge_attribute_rows(const Communicator& comm, VertexAttributes rows,
                                      const VertexNames& names, const std::string& file) {
  rows = send_attributes_home(comm, std::move(rows));
  Buffer<VertexId>& ids = rows.ids;
  agree(comm, [&] {
    if (std::adjacent_find(ids.begin(), ids.end()) == ids.end()) return;
    for (AttributeColumn& column : rows.columns) {
      column = merged_column(column, ids, [&](std::size_t first, std::size_t second) {
        const std::string vertex =
            is_named(ids[first]) ? std::string(names.local().find(ids[first])) : std::to_string(ids[first]);
        throw InputError(fmt::format(
            "{}: vertex {} has both {} and {} for {}; keep one row for each vertex, or name the ids with "
            "--id-column",
            file, shown(vertex), shown(column.text(first)), shown(column.text(second)), shown(column.name)));
      });
    }
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
  });
  return rows;
}

}  // namespace residua
