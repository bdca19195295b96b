#include <nlohmann/json.hpp>
#include <ostream>

#include "report/document.hpp"

namespace residua {
namespace {

using Json = nlohmann::ordered_json;

Json json_of(const Value& value) {
  return std::visit(
      [](const auto& content) -> Json {
        using Content = std::decay_t<decltype(content)>;
        if constexpr (std::is_same_v<Content, std::monostate>) {
          return nullptr;
        } else if constexpr (std::is_same_v<Content, List>) {
          Json items = Json::array();
          for (const Value& item : content) items.push_back(json_of(item));
          return items;
        } else if constexpr (std::is_same_v<Content, Record>) {
          Json fields = Json::object();
          for (const auto& [key, field] : content) fields[key] = json_of(field);
          return fields;
        } else {
          return content;
        }
      },
      value.content);
}

Json json_of_row(const std::vector<ResultColumn>& columns, const Value& row) {
  Json object = Json::object();
  for (std::size_t index = 0; index < columns.size(); ++index) {
    const ResultColumn& column = columns[index];
    const Value& cell = std::get<List>(row.content).at(index);
    if ((column.formats & kInJson) == 0) continue;
    Json& entry = object[column.key] = column.columns.empty() ? json_of(cell) : Json::array();
    if (column.columns.empty()) continue;
    for (const Value& inner : std::get<List>(cell.content))
      entry.push_back(json_of_row(column.columns, inner));
  }
  return object;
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
    put(json_of(field.value));
  }

  void operator()(const ResultTable& table) {
    if ((table.formats & kInJson) == 0) return;
    if (!table.key.empty()) {
      return put_array(table.key, table, "\n    ",
                       [&](const Value& row) { return json_of_row(table.columns, row); });
    }
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      if ((table.columns[index].formats & kInJson) == 0) continue;
      put_array(table.columns[index].key, table, "",
                [&](const Value& row) { return json_of(std::get<List>(row.content).at(index)); });
    }
  }

  void finish() { out_ << "\n}\n"; }

 private:
  void put(const Json& json) { out_ << json.dump(-1, ' ', false, Json::error_handler_t::replace); }

  void start_member(const std::string& key) {
    out_ << std::exchange(separator_, ",") << "\n  ";
    put(key);
    out_ << ": ";
  }

  void put_array(const std::string& key, const ResultTable& table, const char* indent,
                 const std::function<Json(const Value&)>& item_of) {
    start_member(key);
    out_ << '[';
    const char* separator = "";
    table.for_each_batch([&](const List& rows) {
      for (const Value& row : rows) {
        out_ << std::exchange(separator, ",") << indent;
        put(item_of(row));
      }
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
