#include <fmt/format.h>

#include <array>
#include <charconv>

#include "core/error.hpp"
#include "io/formats/elements.hpp"
#include "io/formats/formats.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

/// The character that an entity such as "amp" or "#233" stands for; empty if it is none.
std::string entity_text(std::string_view entity) {
  constexpr std::array<std::pair<std::string_view, const char*>, 5> kNamed = {
      {{"amp", "&"}, {"quot", "\""}, {"lt", "<"}, {"gt", ">"}, {"apos", "'"}}};
  for (const auto& [name, text] : kNamed) {
    if (entity == name) return text;
  }
  if (!take_prefix(entity, "#")) return {};
  const int base = take_prefix(entity, "x") ? 16 : 10;
  std::uint32_t code_point = 0;
  return std::from_chars(entity.begin(), entity.end(), code_point, base).ptr == entity.end()
             ? utf8_of(code_point)
             : "";
}

std::string without_entities(std::string_view text) {
  constexpr std::size_t kLongestEntity = 10;
  std::string plain;
  while (!text.empty()) {
    const std::size_t end =
        text[0] == '&' ? text.substr(0, kLongestEntity).find(';') : std::string_view::npos;
    const std::string character = end == std::string_view::npos ? "" : entity_text(text.substr(1, end - 1));
    plain += character.empty() ? text.substr(0, 1) : character;
    text.remove_prefix(character.empty() ? 1 : end + 1);
  }
  return plain;
}

/// A document is a list of keys, each with a value that is a word, a string, or a list in brackets.
class GmlParser : public ElementParser {
 public:
  explicit GmlParser(ByteStream& stream) : stream_(stream) {}

  bool parse(std::size_t bytes, std::vector<Element>& elements) override {
    for (const std::uint64_t stop = consumed_ + bytes; consumed_ < stop;) {
      const Token key = next_token();
      if (key.kind == Kind::end) {
        if (!lists_.empty()) fail("the file ends inside a list, so it is cut short; fetch it again");
        if (!has_graph_)
          fail("there is no \"graph [\" in this GML file; give --input-format if it is something else");
        return false;
      }
      if (key.kind == Kind::close) {
        close_list(elements);
      } else {
        add_pair(key, next_token());
      }
    }
    return true;
  }

  [[nodiscard]] KindHint kind() const override {
    return directed_ ? KindHint::directed : KindHint::undirected;
  }

 private:
  enum class Kind { word, string, open, close, end };
  struct Token {
    Kind kind;
    std::string text;
  };
  static constexpr int kEnd = -1;

  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(at_line(stream_.name(), line_, cause));
  }

  int peek() {
    if (window_.empty()) {
      window_ = stream_.peek(1);
      stream_.skip(window_.size());
    }
    return window_.empty() ? kEnd : static_cast<unsigned char>(window_[0]);
  }

  /// Only after `peek` has shown a byte.
  char take() {
    const char letter = window_[0];
    window_.remove_prefix(1);
    ++consumed_;
    if (letter == '\n' || (letter == '\r' && peek() != '\n')) ++line_;
    return letter;
  }

  template <class Test>
  std::string take_while(const Test& test) {
    std::string text;
    while (peek() != kEnd && test(peek())) {
      text += take();
      if (text.size() > kMostLineBytes)
        fail(fmt::format("a value is longer than the limit of {} MiB", kMostLineBytes >> 20));
    }
    return text;
  }

  Token next_token() {
    while (peek() != kEnd && (peek() <= ' ' || peek() == '#')) {
      if (take() == '#') take_while([](int letter) { return letter != '\n' && letter != '\r'; });
    }
    if (peek() == kEnd) return {Kind::end, {}};
    if (peek() == '[' || peek() == ']') return {take() == '[' ? Kind::open : Kind::close, "["};
    if (peek() != '"') {
      return {Kind::word, take_while([](int letter) {
                return letter > ' ' && letter != '[' && letter != ']' && letter != '"';
              })};
    }
    take();
    const std::uint64_t opening_line = line_;
    const std::string text = take_while([](int letter) { return letter != '"'; });
    if (peek() == kEnd) {
      line_ = opening_line;
      fail("a quote opens here and is never closed; close it, or fetch the file again if it is cut short");
    }
    take();
    return {Kind::string, without_entities(text)};
  }

  [[nodiscard]] bool in_graph() const { return lists_.size() == 1 && lists_[0] == "graph"; }
  [[nodiscard]] bool in_element() const {
    return lists_.size() == 2 && lists_[0] == "graph" && (lists_[1] == "node" || lists_[1] == "edge");
  }

  void add_pair(const Token& key, Token value) {
    if (key.kind != Kind::word || is_digit(key.text[0])) {
      fail(fmt::format("a key was expected, not {}; a quote or a value may be missing", shown(key.text)));
    }
    if (value.kind == Kind::close || value.kind == Kind::end)
      fail(fmt::format("{} has no value; the file may be cut short", shown(key.text)));
    if (value.kind == Kind::open) return open_list(lower_case(key.text));
    if (in_graph() && key.text == "directed") directed_ = value.text == "1";
    if (!in_element()) return;
    if (key.text == "id") {
      element_.id = std::move(value.text);
    } else if (element_.is_edge && (key.text == "source" || key.text == "target")) {
      (key.text == "source" ? element_.source : element_.target) = std::move(value.text);
    } else {
      element_.properties.emplace_back(key.text, std::move(value.text));
      if (element_.properties.size() > kMostElementKeys)
        fail(fmt::format("there are more than the limit of {} attributes", kMostElementKeys));
    }
  }

  void open_list(std::string key) {
    if (lists_.size() == kMostNesting)
      fail(fmt::format("lists are nested deeper than the limit of {}", kMostNesting));
    lists_.push_back(std::move(key));
    if (in_graph() && std::exchange(has_graph_, true))
      fail("a second graph starts here; keep one graph to a file");
    if (in_element()) element_ = {lists_[1] == "edge", line_, {}, {}, {}, {}};
  }

  void close_list(std::vector<Element>& elements) {
    if (lists_.empty()) fail("this ] closes nothing; remove it");
    if (in_element()) elements.push_back(std::exchange(element_, {}));
    lists_.pop_back();
  }

  ByteStream& stream_;
  std::string_view window_;
  std::uint64_t consumed_ = 0;
  std::uint64_t line_ = 1;
  std::vector<std::string> lists_;
  Element element_;
  bool has_graph_ = false;
  bool directed_ = false;
};

}  // namespace

KindHint read_gml(TextInput& input, GraphCollector& collector) {
  const auto parser = input.comm().is_root() ? std::make_unique<GmlParser>(input.stream()) : nullptr;
  collector.graph().facts.format = "GML";
  return read_elements(input, parser.get(), collector);
}

}  // namespace residua
