#include "report/page_parts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "report/exhibits.hpp"
#include "report/html/markup.hpp"

namespace residua {
namespace {

constexpr std::size_t kItemsInCell = 24;
constexpr std::size_t kRowsInCell = 3;

bool is_on_page(Formats formats) { return (formats & (kInText | kOnPage)) != 0; }

Value abridged_cell(const ResultColumn& column, const Value& cell) {
  const List* items = std::get_if<List>(&cell.content);
  if (items == nullptr) return cell;
  List kept;
  const std::size_t most = column.columns.empty() ? kItemsInCell : kRowsInCell;
  for (std::size_t item = 0; item < std::min(items->size(), most); ++item) {
    Record row;
    for (std::size_t index = 0; index < column.columns.size(); ++index) {
      const ResultColumn& inner = column.columns[index];
      if (is_on_page(inner.formats))
        row.emplace_back(inner.key, abridged_cell(inner, Stored(cell)[item][index].value()));
    }
    kept.push_back(column.columns.empty() ? (*items)[item] : Value(std::move(row)));
  }
  if (items->size() > most) kept.emplace_back(fmt::format("and {} more", items->size() - most));
  return kept;
}

void add_abridged(Document& page, const ResultTable& table) {
  ResultTable kept{table.key, {}, kOnPage};
  for (const ResultColumn& column : table.columns) {
    if (is_on_page(column.formats))
      kept.columns.push_back({column.key, column.singular, kOnPage, column.digits});
  }
  for (const Value& row : table.first_rows(kRowsOnPage)) {
    List cells;
    for (std::size_t index = 0; index < table.columns.size(); ++index) {
      if (is_on_page(table.columns[index].formats))
        cells.push_back(abridged_cell(table.columns[index], Stored(row)[index].value()));
    }
    kept.add_row(std::move(cells));
  }
  const std::size_t shown = kept.rows.size();
  page.add(std::move(kept));
  if (table.size() > shown)
    page.say(fmt::format("These are the first {} of {} rows.", shown,
                         readable(static_cast<double>(table.size()))));
}

// Each `visit_fields` names a type's fields once, for packing and for unpacking. Result files hold these
// names, and the numbers of enumerators, so neither may change.

template <class Visit>
void visit_fields(Document::Paragraph& part, Visit& visit) {
  visit("text", part.text);
}
template <class Visit>
void visit_fields(Document::Field& part, Visit& visit) {
  visit("key", part.key)("value", part.value);
}
template <class Visit>
void visit_fields(ResultColumn& column, Visit& visit) {
  visit("key", column.key)("singular", column.singular)("digits", column.digits);
}
template <class Visit>
void visit_fields(ResultTable& table, Visit& visit) {
  visit("columns", table.columns)("rows", table.rows);
}
template <class Visit>
void visit_fields(Headline& part, Visit& visit) {
  visit("text", part.text)("detail", part.detail);
}
template <class Visit>
void visit_fields(Section& part, Visit& visit) {
  visit("title", part.title)("text", part.text)("folded", part.folded);
}
template <class Visit>
void visit_fields(Highlights& part, Visit& visit) {
  visit("values", part.values);
}
template <class First, class Second, class Visit>
void visit_fields(std::pair<First, Second>& pair, Visit& visit) {
  visit("key", pair.first)("value", pair.second);
}
template <class Visit>
void visit_fields(ChartAxis& axis, Visit& visit) {
  visit("label", axis.label)("scale", axis.scale)("low", axis.low)("high", axis.high)("ticks", axis.ticks);
}
template <class Visit>
void visit_fields(ChartPoint& point, Visit& visit) {
  visit("x", point.x)("y", point.y)("low", point.low)("high", point.high)("note", point.note)("count",
                                                                                              point.count);
}
template <class Visit>
void visit_fields(ChartSeries& series, Visit& visit) {
  visit("name", series.name)("mark", series.mark)("dashed", series.dashed)("colour", series.colour);
  visit("points", series.points);
}
template <class Visit>
void visit_fields(Chart& chart, Visit& visit) {
  visit("title", chart.title)("caption", chart.caption)("shape", chart.shape)("x", chart.x)("y", chart.y);
  visit("series", chart.series);
}
template <class Visit>
void visit_fields(Drawing::Vertex& vertex, Visit& visit) {
  visit("name", vertex.name)("layer", vertex.layer)("marked", vertex.marked)("count", vertex.count);
}
template <class Visit>
void visit_fields(Drawing::Edge& edge, Visit& visit) {
  visit("source", edge.source)("target", edge.target)("weight", edge.weight)("dashed", edge.dashed);
}
template <class Visit>
void visit_fields(Drawing& drawing, Visit& visit) {
  visit("title", drawing.title)("caption", drawing.caption)("layout", drawing.layout)("colour",
                                                                                      drawing.colour);
  visit("directed", drawing.directed)("facts", drawing.facts)("vertices", drawing.vertices)("edges",
                                                                                            drawing.edges);
}
template <class Visit>
void visit_fields(Breakdown::Part& part, Visit& visit) {
  visit("name", part.name)("amount", part.amount)("inner", part.inner);
}
template <class Visit>
void visit_fields(Breakdown& breakdown, Visit& visit) {
  visit("unit", breakdown.unit)("parts", breakdown.parts);
}

/// By their places in `Exhibit::Content`.
constexpr std::array<const char*, std::variant_size_v<Exhibit::Content>> kExhibitNames = {
    "headline", "section", "highlights", "chart", "drawing", "breakdown"};

template <class T>
constexpr bool kIsVector = false;
template <class T>
constexpr bool kIsVector<std::vector<T>> = true;

/// Leaves out what `Unpacker` makes of nothing: NaN, false and empty text.
struct Packer {
  template <class T>
  static Value pack(T item) {
    if constexpr (std::is_same_v<T, double>) {
      return known(item);
    } else if constexpr (std::is_same_v<T, bool> || std::is_same_v<T, std::string>) {
      return item == T() ? Value() : Value(item);
    } else if constexpr (std::is_same_v<T, Value> || std::is_integral_v<T>) {
      return item;
    } else if constexpr (std::is_enum_v<T>) {
      return static_cast<int>(item);
    } else if constexpr (std::is_same_v<T, std::optional<std::size_t>>) {
      return item ? Value(*item) : Value();
    } else if constexpr (kIsVector<T>) {
      List items;
      for (auto& each : item) items.push_back(pack(std::move(each)));
      return items;
    } else {
      Packer packer;
      visit_fields(item, packer);
      return std::move(packer.record);
    }
  }

  template <class T>
  Packer& operator()(const char* key, T& field) {
    Value value = pack(std::move(field));
    if (Stored(value).exists()) record.emplace_back(key, std::move(value));
    return *this;
  }

  Record record;
};

struct Unpacker {
  template <class T>
  static T unpack(Stored packed) {
    if constexpr (std::is_same_v<T, double>) {
      return packed.number();
    } else if constexpr (std::is_same_v<T, bool>) {
      return packed.is_true();
    } else if constexpr (std::is_same_v<T, std::string>) {
      return packed.text();
    } else if constexpr (std::is_same_v<T, Value>) {
      return packed.value();
    } else if constexpr (std::is_integral_v<T> || std::is_enum_v<T>) {
      return static_cast<T>(packed.count());
    } else if constexpr (std::is_same_v<T, std::optional<std::size_t>>) {
      return packed.exists() ? T(packed.count()) : T();
    } else if constexpr (kIsVector<T>) {
      T items;
      for (const Stored item : packed.items()) items.push_back(unpack<typename T::value_type>(item));
      return items;
    } else {
      T item{};
      Unpacker unpacker{packed};
      visit_fields(item, unpacker);
      return item;
    }
  }

  template <class T>
  Unpacker& operator()(const char* key, T& field) {
    field = unpack<T>(record[key]);
    return *this;
  }

  Stored record;
};

Record packed(const Document::Paragraph& part) { return {{"paragraph", Packer::pack(part)}}; }
Record packed(const Document::Field& part) { return {{"field", Packer::pack(part)}}; }
Record packed(const ResultTable& part) { return {{"table", Packer::pack(part)}}; }
Record packed(const Document::Shown& part) {
  return {{kExhibitNames.at(part->content.index()),
           std::visit([](const auto& exhibit) { return Packer::pack(exhibit); }, part->content)}};
}

template <std::size_t Index = 0>
void unpack_exhibit(Stored part, Document& page) {
  if constexpr (Index < kExhibitNames.size()) {
    if (const Stored exhibit = part[kExhibitNames[Index]]; exhibit.exists())
      page.show(Unpacker::unpack<std::variant_alternative_t<Index, Exhibit::Content>>(exhibit));
    unpack_exhibit<Index + 1>(part, page);
  }
}

}  // namespace

Document abridged(const Document& document) {
  Document page;
  for (const auto& part : document.parts) {
    const auto* field = std::get_if<Document::Field>(&part);
    if (const auto* table = std::get_if<ResultTable>(&part)) {
      if (is_on_page(table->formats)) add_abridged(page, *table);
    } else if (field == nullptr) {
      page.parts.push_back(part);
    } else if (is_on_page(field->formats)) {
      page.add(field->key, abridged_cell({}, field->value), kOnPage);
    }
  }
  return page;
}

Value pack_page(const Document& page) {
  List parts;
  for (const auto& part : page.parts)
    parts.emplace_back(std::visit([](const auto& each) { return packed(each); }, part));
  return parts;
}

Document unpack_page(Stored packed) {
  Document page;
  for (const Stored part : packed.items()) {
    if (part["paragraph"].exists()) page.say(Unpacker::unpack<Document::Paragraph>(part["paragraph"]).text);
    if (part["table"].exists()) page.add(Unpacker::unpack<ResultTable>(part["table"]));
    if (part["field"].exists()) {
      auto field = Unpacker::unpack<Document::Field>(part["field"]);
      page.add(std::move(field.key), std::move(field.value), kOnPage);
    }
    unpack_exhibit(part, page);
  }
  return page;
}

}  // namespace residua
