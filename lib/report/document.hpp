#pragma once

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>
#include <vector>

#include "core/communicator.hpp"

namespace residua {

struct Exhibit;
struct Value;
using List = std::vector<Value>;
using Record = std::vector<std::pair<std::string, Value>>;

/// A piece of a result. Strings may hold any bytes: each format makes them safe in its own way.
struct Value {
  Value() = default;
  Value(bool truth) : content(truth) {}
  Value(double number) : content(number) {}
  template <class Integer, class = std::enable_if_t<std::is_integral_v<Integer>>>
  Value(Integer number) : content(static_cast<std::int64_t>(number)) {}
  Value(std::string text) : content(std::move(text)) {}
  Value(const char* text) : content(std::string(text)) {}
  Value(List items) : content(std::move(items)) {}
  Value(Record fields) : content(std::move(fields)) {}
  template <class T>
  Value(const std::vector<T>& items) : content(List(items.begin(), items.end())) {}

  std::variant<std::monostate, bool, std::int64_t, double, std::string, List, Record> content;
};

/// The same as braces make, without copying each.
template <class... Cells>
List row_of(Cells&&... cells) {
  List row;
  row.reserve(sizeof...(cells));
  (row.emplace_back(std::forward<Cells>(cells)), ...);
  return row;
}

/// Nothing, unless the number is finite.
Value known(double number);

enum class Format { text, json, csv };

/// The formats in which something appears; combine them with |.
using Formats = unsigned;
inline constexpr Formats kInText = 1;
inline constexpr Formats kInJson = 2;
inline constexpr Formats kInCsv = 4;
inline constexpr Formats kInData = kInJson | kInCsv;
inline constexpr Formats kEverywhere = kInText | kInData;
/// The HTML page shows what text does, and what has this.
inline constexpr Formats kOnPage = 8;
/// For a field too bulky to print, which only the JSON of a result file has.
inline constexpr Formats kInFile = 16;

/// A cell may be a list. Text prints it under its row, and CSV repeats the row for each item, taking the
/// lists of one row side by side.
struct ResultColumn {
  std::string key;
  std::string singular = {};  ///< The heading in CSV, and over single values in text, if it is not the key.
  Formats formats = kEverywhere;
  int digits = 4;  ///< Significant ones in text. JSON and CSV lose none.
  std::vector<ResultColumn> columns =
      {};  ///< If there are any, each cell is a list of rows with these columns.

  [[nodiscard]] const std::string& heading() const { return singular.empty() ? key : singular; }
};

/// Takes some rows, each a list with a value for every column.
using RowSink = std::function<void(const List& rows)>;

/// Rows too many to hold, which stay spread over the ranks so that each spells its share.
struct RowStream {
  /// If the rows have an order, rank 0 gets this many of the first.
  static constexpr std::uint64_t kLeading = 4096;

  Communicator comm;
  std::uint64_t size;
  /// Collective. Calls the sink equally often on all ranks, until at least `wanted` rows or all have gone.
  /// The ranks' rows of one call follow one another in rank order.
  std::function<void(std::uint64_t wanted, const RowSink& sink)> send;
};

struct ResultTable {
  /// JSON has an object for each row under this key; without a key, an array for each column under its own.
  std::string key;
  std::vector<ResultColumn> columns;
  Formats formats = kEverywhere;
  List rows = {};
  std::optional<RowStream> stream = {};  ///< In place of `rows`.

  void add_row(List cells) { rows.emplace_back(std::move(cells)); }
  [[nodiscard]] std::uint64_t size() const { return stream ? stream->size : rows.size(); }

  // These two are collective if the table streams.

  /// The first `count` rows or all, and of a stream those among them that this rank gets.
  [[nodiscard]] List first_rows(std::size_t count) const;
  /// Has `spell` append batches of rows to their text, and hands that to `emit` in order; of a stream, on
  /// rank 0.
  void spell_rows(const std::function<void(const List& rows, std::string& text)>& spell,
                  const std::function<void(std::string_view text)>& emit) const;
};

/// A command's result, described once for every format. Text shows the parts in order, and JSON is one object
/// of the fields and tables. CSV is the last table meant for it or, if there is none, one row of the fields.
struct Document {
  struct Field {
    std::string key;
    Value value;
    Formats formats;
  };
  struct Paragraph {
    std::string text;
  };
  using Shown = std::shared_ptr<const Exhibit>;

  void add(std::string key, Value value, Formats formats = kEverywhere) {
    parts.emplace_back(Field{std::move(key), std::move(value), formats});
  }
  void add(ResultTable table) { parts.emplace_back(std::move(table)); }

  /// Prose, for text and the page.
  void say(std::string text) { parts.emplace_back(Paragraph{std::move(text)}); }

  /// A chart, a drawing or anything else in report/exhibits.hpp, for the page only.
  void show(Exhibit exhibit);

  std::vector<std::variant<Field, ResultTable, Paragraph, Shown>> parts;
};

/// Collective if a table streams: ranks other than 0 then pass a stream that discards.
void write_text(const Document& document, std::ostream& out);
void write_json(const Document& document, std::ostream& out);
void write_csv(const Document& document, std::ostream& out);
void write_document(const Document& document, Format format, std::ostream& out);

/// A value as text shows it, with numbers rounded to `digits` significant ones.
std::string spell_value(const Value& value, int digits);

/// Fills lines with the words. Those after the first are indented as far as `lead` reaches.
void write_wrapped(std::ostream& out, const std::string& lead, const std::vector<std::string>& words);

}  // namespace residua
