#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <ostream>
#include <sstream>

#include "core/printable.hpp"
#include "report/document.hpp"

namespace residua {
namespace {

constexpr std::size_t kLineWidth = 100;
constexpr std::size_t kMostItemsShown = 200;
constexpr int kFieldDigits = 6;

std::string spaced(std::string key) {
  std::replace(key.begin(), key.end(), '_', ' ');
  return key;
}

/// In characters, not bytes.
std::size_t width_of(std::string_view text) {
  return static_cast<std::size_t>(
      std::count_if(text.begin(), text.end(), [](char byte) { return (byte & 0xc0) != 0x80; }));
}

std::string show(const Value& value, int digits);

std::string show(std::monostate /*nothing*/, int /*digits*/) { return "-"; }
std::string show(bool truth, int /*digits*/) { return truth ? "yes" : "no"; }
std::string show(std::int64_t number, int /*digits*/) { return fmt::to_string(number); }
std::string show(const std::string& text, int /*digits*/) { return printable(text); }

std::string show(double number, int digits) {
  std::array<char, 48> text{};
  char* end = std::to_chars(text.begin(), text.end(), number, std::chars_format::general, digits).ptr;
  // Large numbers are shown whole, while that is short enough.
  if (std::find(text.data(), end, '+') != end && std::abs(number) < 1e15)
    end = std::to_chars(text.begin(), text.end(), number, std::chars_format::fixed, 0).ptr;
  return {text.data(), end};
}

/// Each but the last ends in a comma. A name that could be taken for two is quoted.
std::vector<std::string> show_items(const List& items, int digits) {
  std::vector<std::string> shown;
  for (std::size_t index = 0; index < std::min(items.size(), kMostItemsShown); ++index) {
    const auto* name = std::get_if<std::string>(&items[index].content);
    const bool quoted = name != nullptr && (name->empty() || name->find_first_of(",\"") != std::string::npos);
    shown.push_back((quoted ? fmt::format("{:?}", *name) : show(items[index], digits)) +
                    (index + 1 < items.size() ? "," : ""));
  }
  if (items.size() > shown.size()) {
    shown.push_back(fmt::format("and {} more (--format csv lists all)", items.size() - shown.size()));
  }
  return shown;
}

std::string show(const List& items, int digits) {
  return fmt::to_string(fmt::join(show_items(items, digits), " "));
}

std::string show(const Record& fields, int digits) {
  std::vector<std::string> shown;
  for (const auto& [key, field] : fields) shown.push_back(printable(spaced(key)) + " " + show(field, digits));
  return fmt::to_string(fmt::join(shown, ", "));
}

std::string show(const Value& value, int digits) {
  return std::visit([&](const auto& content) { return show(content, digits); }, value.content);
}

void add_wrapped(std::string& text, const std::string& lead, const std::vector<std::string>& words) {
  text += lead;
  std::size_t used = 0;
  for (const std::string& word : words) {
    if (used > 0 && lead.size() + used + 1 + width_of(word) > kLineWidth) {
      text.append("\n").append(lead.size(), ' ');
      used = 0;
    }
    text.append(used > 0 ? " " : "").append(word);
    used += width_of(word) + (used > 0 ? 1 : 0);
  }
  text += '\n';
}

/// Aligns single values under headings, and puts lists below their row.
class TableLayout {
 public:
  /// The columns are as wide as these rows need.
  TableLayout(const std::vector<ResultColumn>& columns, const List& rows, std::string indent)
      : columns_(columns), indent_(std::move(indent)) {
    for (std::size_t index = 0; index < columns_.size() && !rows.empty(); ++index) {
      if ((columns_[index].formats & kInText) != 0) measure(rows, index);
    }
  }

  /// Collective. All ranks take the layout of the first that had rows.
  void share(const Communicator& comm) {
    const int first = comm.min(aligned_.empty() && below_.empty() ? comm.size() : comm.rank()) % comm.size();
    comm.broadcast(aligned_, first);
    comm.broadcast(below_, first);
  }

  void add_headings(std::string& text) const {
    add_line(text, [&](std::size_t index) { return printable(spaced(columns_[index].heading())); });
  }

  void add_rows(const List& rows, std::string& text) const {
    for (const Value& row : rows) {
      const List& cells = std::get<List>(row.content);
      add_line(text, [&](std::size_t index) { return show(cells.at(index), columns_[index].digits); });
      for (const std::size_t index : below_)
        add_below(text, columns_[index], std::get<List>(cells.at(index).content));
    }
  }

 private:
  struct Aligned {
    std::size_t index;
    std::size_t width;
    bool left;
  };

  void measure(const List& rows, std::size_t index) {
    const Value& first = std::get<List>(rows.front().content).at(index);
    if (std::holds_alternative<List>(first.content)) return below_.push_back(index);
    std::size_t width = width_of(columns_[index].heading());
    for (const Value& row : rows)
      width = std::max(width, width_of(show(std::get<List>(row.content).at(index), columns_[index].digits)));
    aligned_.push_back({index, width, std::holds_alternative<std::string>(first.content)});
  }

  template <class TextOf>
  void add_line(std::string& text, const TextOf& text_of) const {
    text += indent_;
    for (const Aligned& column : aligned_) {
      const std::string cell = text_of(column.index);
      const std::size_t padding = column.width - std::min(column.width, width_of(cell));
      text.append(column.left ? 0 : padding, ' ').append(cell).append((column.left ? padding : 0) + 2, ' ');
    }
    text.erase(text.find_last_not_of(' ') + 1).push_back('\n');
  }

  void add_below(std::string& text, const ResultColumn& column, const List& items) const {
    if (items.empty()) return;
    const std::string indent = indent_ + "     ";
    if (column.columns.empty())
      return add_wrapped(text, indent + spaced(column.key) + ": ", show_items(items, column.digits));
    const TableLayout inner(column.columns, items, indent);
    inner.add_headings(text);
    inner.add_rows(items, text);
  }

  const std::vector<ResultColumn>& columns_;
  std::string indent_;
  std::vector<Aligned> aligned_;
  std::vector<std::size_t> below_;
};

/// A blank line goes between parts, except between two fields.
class PartWriter {
 public:
  explicit PartWriter(std::ostream& out) : out_(out) {}

  void operator()(const Document::Paragraph& paragraph) {
    start(Part::block);
    std::vector<std::string> words;
    std::istringstream text(printable(paragraph.text));
    for (std::string word; text >> word;) words.push_back(word);
    write_wrapped(out_, "", words);
  }

  void operator()(const Document::Shown& /*exhibit*/) {}

  void operator()(const Document::Field& field) {
    if ((field.formats & kInText) == 0) return;
    start(Part::field);
    out_ << spaced(field.key) << ": " << show(field.value, kFieldDigits) << '\n';
  }

  void operator()(const ResultTable& table) {
    if ((table.formats & kInText) == 0 || table.size() == 0) return;
    start(Part::block);
    TableLayout layout(table.columns, table.stream ? table.first_rows(RowStream::kLeading) : table.rows, "");
    if (table.stream) layout.share(table.stream->comm);
    std::string headings;
    layout.add_headings(headings);
    out_ << headings;
    table.spell_rows([&](const List& rows, std::string& text) { layout.add_rows(rows, text); },
                     [&](std::string_view text) { out_ << text; });
  }

 private:
  enum class Part { none, field, block };

  void start(Part part) {
    if (last_ != Part::none && (last_ == Part::block || part == Part::block)) out_ << '\n';
    last_ = part;
  }

  std::ostream& out_;
  Part last_ = Part::none;
};

}  // namespace

std::string spell_value(const Value& value, int digits) { return show(value, digits); }

void write_wrapped(std::ostream& out, const std::string& lead, const std::vector<std::string>& words) {
  std::string text;
  add_wrapped(text, lead, words);
  out << text;
}

void write_text(const Document& document, std::ostream& out) {
  PartWriter writer(out);
  for (const auto& part : document.parts) std::visit(writer, part);
}

}  // namespace residua
