#include <fmt/compile.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <nlohmann/json.hpp>
#include <ostream>

#include "report/document.hpp"

namespace residua {
namespace {

// Values are spelled straight into text, since a tree for each of millions of rows costs more than its
// scores.
void add(std::string& json, const Value& value);

void add(std::string& json, std::monostate /*nothing*/) { json += "null"; }
void add(std::string& json, bool truth) { json += truth ? "true" : "false"; }
void add(std::string& json, std::int64_t number) { json += fmt::to_string(number); }

void add(std::string& json, double number) {
  if (!std::isfinite(number)) return add(json, std::monostate());
  std::array<char, 32> text{};
  char* end = fmt::format_to(text.data(), FMT_COMPILE("{}"), number);
  json.append(text.data(), end);
  if (std::none_of(text.data(), end, [](char letter) { return letter == '.' || letter == 'e'; }))
    json += ".0";
}

void add(std::string& json, const std::string& text) {
  const auto is_plain = [](char byte) { return byte >= ' ' && byte <= '~' && byte != '"' && byte != '\\'; };
  if (std::all_of(text.begin(), text.end(), is_plain)) {
    (json += '"').append(text) += '"';
  } else {
    json += nlohmann::json(text).dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
  }
}

/// Ends a list or an object in which a comma follows every item.
void close(std::string& json, char bracket) {
  if (json.back() == ',') json.pop_back();
  json += bracket;
}

void add(std::string& json, const List& items) {
  json += '[';
  for (const Value& item : items) {
    add(json, item);
    json += ',';
  }
  close(json, ']');
}

void add(std::string& json, const Record& fields) {
  json += '{';
  for (const auto& [key, field] : fields) {
    add(json, key);
    add(json += ':', field);
    json += ',';
  }
  close(json, '}');
}

void add(std::string& json, const Value& value) {
  std::visit([&](const auto& content) { add(json, content); }, value.content);
}

void add_row(std::string& json, const std::vector<ResultColumn>& columns, const Value& row) {
  json += '{';
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ResultColumn& column = columns[index];
    const Value& cell = std::get<List>(row.content).at(index);
    if ((column.formats & kInJson) == 0) continue;
    add(json, column.key);
    if (column.columns.empty()) {
      add(json += ':', cell);
    } else {
      json += ":[";
      for (const Value& inner : std::get<List>(cell.content)) {
        add_row(json, column.columns, inner);
        json += ',';
      }
      close(json, ']');
    }
    json += ',';
  }
  close(json, '}');
}

/// Writes one object, with a line for each member and for each row of a table.
class ObjectWriter {
 public:
  explicit ObjectWriter(std::ostream& out) : out_(out) { out_ << '{'; }

  void operator()(const Document::Paragraph& /*prose*/) {}
  void operator()(const Document::Shown& /*exhibit*/) {}

  void operator()(const Document::Field& field) {
    if ((field.formats & kInJson) == 0) return;
    start_member(field.key);
    put(field.value);
  }

  void operator()(const ResultTable& table) {
    if ((table.formats & kInJson) == 0) return;
    if (!table.key.empty()) {
      return put_array(table.key, table, "\n    ",
                       [&](std::string& json, const Value& row) { add_row(json, table.columns, row); });
    }
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      if ((table.columns[index].formats & kInJson) == 0) continue;
      put_array(table.columns[index].key, table, "", [&](std::string& json, const Value& row) {
        add(json, std::get<List>(row.content).at(index));
      });
    }
  }

  void finish() { out_ << "\n}\n"; }

 private:
  void put(const Value& value) {
    std::string json;
    add(json, value);
    out_ << json;
  }

  void start_member(const std::string& key) {
    out_ << std::exchange(separator_, ",") << "\n  ";
    put(key);
    out_ << ": ";
  }

  void put_array(const std::string& key, const ResultTable& table, const char* indent,
                 const std::function<void(std::string&, const Value&)>& add_item) {
    start_member(key);
    out_ << '[';
    const auto spell = [&](const List& rows, std::string& json) {
      for (const Value& row : rows) add_item((json += ',').append(indent), row);
    };
    bool started = false;
    table.spell_rows(spell, [&](std::string_view json) {
      // No comma goes before the first.
      if (!json.empty()) out_ << json.substr(std::exchange(started, true) ? 0 : 1);
    });
    out_ << ']';
  }

  std::ostream& out_;
  const char* separator_ = "";
};

}  // namespace

void write_json(const Document& document, std::ostream& out) {
  ObjectWriter writer(out);
  for (const auto& part : document.parts) std::visit(writer, part);
  writer.finish();
}

}  // namespace residua
