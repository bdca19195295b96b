#include "io/text/sample.hpp"

#include <algorithm>
#include <map>
#include <string>
#include <tuple>

#include "core/error.hpp"
#include "io/text/numbers.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// How well a separator fits a text.
struct Fit {
  char separator = ' ';
  Sample rows;  ///< From the first that the separator divides; those before may be a title.
  bool finds_header = false;
  double divided = 0;  ///< The share of rows that have two cells or more.
  bool even = false;   ///< Those rows all have the same number.
};

Fit fit_of(std::string_view head, char separator) {
  constexpr std::size_t kRowsCompared = 200;
  // A name may start with #, so such lines count unless the rest can do without them.
  Fit fit{separator, sample_rows(head, {separator, Dialect::Comments::all}, kRowsCompared)};
  if (fit.rows.empty()) fit.rows = sample_rows(head, {separator}, kRowsCompared);
  Sample& rows = fit.rows;
  const auto is_divided = [](const SampleRow& row) { return row.cells.size() > 1; };
  const auto first = std::find_if(rows.begin(), rows.end(), is_divided);
  const auto titles = static_cast<std::size_t>(first - rows.begin());
  rows.erase(rows.begin(), first);
  if (rows.empty() || titles > kMostTitleLines) return fit;

  const std::size_t width = usual_width(rows);
  for (std::size_t row = 0; row < std::min(rows.size(), kMostTitleLines) && !fit.finds_header; ++row) {
    fit.finds_header = rows[row].cells.size() == width && names_directions(rows[row].cells);
  }
  const auto divided = static_cast<double>(std::count_if(rows.begin(), rows.end(), is_divided));
  fit.divided = divided / static_cast<double>(rows.size() + (titles >= rows.size() ? titles : 0));
  fit.even =
      std::all_of(rows.begin(), rows.end(), [&](const SampleRow& row) { return row.cells.size() == width; });
  return fit;
}

/// Whether blanks divide the rows and `other` only occurs in what follows the endpoints: "1 2 0,5",
/// "1 2<tab>3" or "a b {'x': 1, 'y': 2}".
bool blanks_come_first(const Fit& blanks, const Fit& other) {
  if (blanks.rows.empty() || other.rows.empty()) return false;
  const Cells& cells = blanks.rows.back().cells;
  if (cells.size() < 3 || !starts_with(other.rows.back().cells[0], cells[0] + " " + cells[1])) return false;
  const auto commas_are_decimal = [](const SampleRow& row) {
    return std::all_of(row.cells.begin(), row.cells.end(), [](const std::string& cell) {
      return cell.find(',') == std::string::npos || is_number(cell);
    });
  };
  const bool decimals = other.separator == ',' && blanks.even &&
                        std::all_of(blanks.rows.begin(), blanks.rows.end(), commas_are_decimal);
  return (is_number(cells[0]) && is_number(cells[1])) || starts_with(cells[2], "{") || decimals;
}

}  // namespace

Sample sample_rows(std::string_view text, const Dialect& dialect, std::size_t most_rows) {
  Sample rows;
  RecordReader records(text, dialect);
  const auto next = [&] {
    try {
      return records.next();
    } catch (const InputError&) {
      return false;
    }
  };
  while (rows.size() < most_rows && next()) {
    rows.push_back({{records.fields().begin(), records.fields().end()},
                    {records.offset(), records.line()},
                    {records.next_offset(), records.next_line()},
                    records.marked()});
  }
  return rows;
}

std::size_t usual_width(const Sample& rows, std::size_t first) {
  std::map<std::size_t, std::size_t> counts;
  std::size_t usual = 0;
  for (std::size_t row = first; row < rows.size(); ++row) {
    const std::size_t width = rows[row].cells.size();
    if (++counts[width] >= counts[usual]) usual = width;
  }
  return usual;
}

char detect_separator(std::string_view head, char split, bool may_be_one_column) {
  const auto merit = [&](const Fit& fit) {
    return std::tuple(fit.finds_header, fit.divided > 0.5 && fit.separator != split, fit.divided, fit.even);
  };
  Fit best;
  for (const char separator : {'\t', ';', ',', '|'}) {
    if (head.find(separator) == std::string_view::npos) continue;
    Fit fit = fit_of(head, separator);
    // Such a header tells the separator from one that divides lists within the cells below.
    if (may_be_one_column && fit.even && named_id_column(fit.rows[0].cells)) fit.finds_header = true;
    if (merit(fit) > merit(best)) best = std::move(fit);
  }
  if (best.finds_header) return best.separator;
  const Fit blanks = fit_of(head, ' ');
  if (best.divided <= 0.5 && !blanks.finds_header) return may_be_one_column && !blanks.even ? '\n' : ' ';
  const bool tabs_and_spaces = best.separator == '\t' && !best.even && blanks.even;
  const bool only_splits = best.separator == split && blanks.even;
  return blanks.finds_header || tabs_and_spaces || only_splits || blanks_come_first(blanks, best)
             ? ' '
             : best.separator;
}

}  // namespace residua
