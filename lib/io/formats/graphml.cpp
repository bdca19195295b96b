#include "io/formats/formats.hpp"

#ifdef RESIDUA_HAS_EXPAT

#include <expat.h>
#include <fmt/format.h>

#include <exception>
#include <map>

#include "core/error.hpp"
#include "io/formats/elements.hpp"
#include "io/text/strings.hpp"

namespace residua {
namespace {

std::string attribute(const char** attributes, std::string_view name) {
  for (; *attributes != nullptr; attributes += 2) {
    if (name == attributes[0]) return attributes[1];
  }
  return {};
}

/// Follows Expat's events. Nested graphs are flattened.
class GraphmlParser : public ElementParser {
 public:
  /// With `is_decoded` the text is UTF-8, whatever its declaration says.
  GraphmlParser(ByteStream& stream, bool is_decoded)
      : stream_(stream), expat_(XML_ParserCreate(is_decoded ? "UTF-8" : nullptr), XML_ParserFree) {
    if (!expat_) throw std::bad_alloc();
    XML_SetUserData(expat_.get(), this);
    XML_SetElementHandler(expat_.get(), relay<&GraphmlParser::open, const char*, const char**>,
                          relay<&GraphmlParser::close, const char*>);
    XML_SetCharacterDataHandler(expat_.get(), relay<&GraphmlParser::add_text, const char*, int>);
    XML_SetEntityDeclHandler(expat_.get(), [](void* self, auto... /*declaration*/) {
      relay<&GraphmlParser::refuse_entity>(self);
    });
  }

  bool parse(std::size_t bytes, std::vector<Element>& elements) override {
    finished_ = &elements;
    const std::string_view piece = stream_.peek(bytes).substr(0, bytes);
    stream_.skip(piece.size());
    bytes_since_event_ += piece.size();
    const bool is_last = piece.size() < bytes;
    const XML_Status status =
        XML_Parse(expat_.get(), piece.data(), static_cast<int>(piece.size()), is_last ? 1 : 0);
    if (error_) std::rethrow_exception(error_);
    if (status != XML_STATUS_OK) {
      fail(fmt::format("the XML is malformed or cut short: {}; export it again",
                       XML_ErrorString(XML_GetErrorCode(expat_.get()))));
    }
    if (bytes_since_event_ > kMostLineBytes) fail_too_long();
    if (is_last && !has_graph_) fail("there is no <graph> in this GraphML file");
    return !is_last;
  }

  [[nodiscard]] KindHint kind() const override { return kind_; }

 private:
  struct Key {
    std::string name;
    std::string domain;
    std::string fallback;
  };

  /// Calls a method for Expat, through which no exception may pass.
  template <auto Method, class... Arguments>
  static void relay(void* self, Arguments... arguments) {
    auto& parser = *static_cast<GraphmlParser*>(self);
    if (parser.error_) return;
    parser.bytes_since_event_ = 0;
    try {
      (parser.*Method)(arguments...);
    } catch (...) {
      parser.error_ = std::current_exception();
      XML_StopParser(parser.expat_.get(), XML_FALSE);
    }
  }

  [[nodiscard]] std::uint64_t line() const { return XML_GetCurrentLineNumber(expat_.get()); }
  [[noreturn]] void fail(std::string_view cause) const {
    throw InputError(at_line(stream_.name(), line(), cause));
  }
  [[noreturn]] void fail_too_long() const {
    fail(fmt::format("a tag or value is longer than the limit of {} MiB", kMostLineBytes >> 20));
  }
  void refuse_entity() { fail("entity declarations are not read; remove the DOCTYPE"); }

  void open(const char* name, const char** attributes) {
    if (++depth_ > kMostNesting)
      fail(fmt::format("elements are nested deeper than the limit of {}", kMostNesting));
    if (value_depth_ != 0) return;
    const std::string_view tag = name;
    if (tag == "node" || tag == "edge") {
      open_.push_back({tag == "edge",
                       line(),
                       attribute(attributes, "id"),
                       attribute(attributes, "source"),
                       attribute(attributes, "target"),
                       {}});
      // An edge that overrides the default direction must not be mirrored.
      if (kind_ == KindHint::undirected && attribute(attributes, "directed") == "true")
        kind_ = KindHint::none;
    } else if (tag == "data" || tag == "default") {
      if (tag == "data") key_ = attribute(attributes, "key");
      value_depth_ = depth_;
      value_.clear();
    } else if (tag == "key") {
      key_ = attribute(attributes, "id");
      const std::string given_name = attribute(attributes, "attr.name");
      keys_[key_] = {given_name.empty() ? key_ : given_name, attribute(attributes, "for"), {}};
      if (keys_.size() > kMostElementKeys)
        fail(fmt::format("there are more than the limit of {} keys", kMostElementKeys));
    } else if (tag == "graph" && open_.empty()) {
      if (std::exchange(has_graph_, true)) fail("a second graph starts here; keep one graph to a file");
      kind_ =
          attribute(attributes, "edgedefault") == "undirected" ? KindHint::undirected : KindHint::directed;
    } else if (tag == "hyperedge") {
      fail("hyperedges are not read; list them as edges");
    }
  }

  void add_text(const char* text, int length) {
    if (value_depth_ == 0) return;
    value_.append(text, static_cast<std::size_t>(length));
    if (value_.size() > kMostLineBytes) fail_too_long();
  }

  void close(const char* name) {
    const std::string_view tag = name;
    if (depth_-- == value_depth_) {
      value_depth_ = 0;
      keep_value(tag == "default");
    } else if (value_depth_ == 0 && (tag == "node" || tag == "edge")) {
      for (const auto& [id, key] : keys_) {
        const bool applies = key.domain == tag || key.domain == "all" || key.domain.empty();
        if (applies && !key.fallback.empty()) open_.back().properties.emplace_back(key.name, key.fallback);
      }
      finished_->push_back(std::move(open_.back()));
      open_.pop_back();
    }
  }

  void keep_value(bool is_default) {
    const std::string_view value = trimmed(value_);
    const auto key = keys_.find(key_);
    if (is_default && key != keys_.end()) key->second.fallback = value.substr(0, kMostNameBytes);
    if (is_default || open_.empty() || value.empty() || key_.empty()) return;
    open_.back().properties.emplace_back(key == keys_.end() ? key_ : key->second.name, value);
  }

  ByteStream& stream_;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> expat_;
  std::exception_ptr error_;
  std::size_t bytes_since_event_ = 0;
  std::size_t depth_ = 0;
  std::size_t value_depth_ = 0;  ///< Of the <data> or <default> that is open, or 0.
  std::string key_;
  std::string value_;
  std::map<std::string, Key> keys_;
  std::vector<Element> open_;
  std::vector<Element>* finished_ = nullptr;
  bool has_graph_ = false;
  KindHint kind_ = KindHint::none;
};

}  // namespace

KindHint read_graphml(TextInput& input, GraphCollector& collector) {
  const bool is_decoded = !collector.options().text.encoding.empty();
  const auto parser =
      input.comm().is_root() ? std::make_unique<GraphmlParser>(input.stream(), is_decoded) : nullptr;
  collector.graph().facts.format = "GraphML";
  return read_elements(input, parser.get(), collector);
}

}  // namespace residua

#else

residua::KindHint residua::read_graphml(TextInput& input, GraphCollector& /*collector*/) {
  input.refuse(0, "this build has no Expat, which GraphML needs; export the graph as GML or CSV");
}

#endif
