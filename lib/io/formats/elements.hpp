#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "io/graph_collector.hpp"
#include "io/text/text_input.hpp"

namespace residua {

/// A node or an edge of a GraphML or GML document.
struct Element {
  bool is_edge = false;
  std::uint64_t line = 0;
  std::string id;
  std::string source;
  std::string target;
  std::vector<std::pair<std::string, std::string>> properties;  ///< Of two with one name, the first counts.
};

/// Parses a document piece by piece, on one rank. Its InputErrors name the file and the line.
class ElementParser {
 public:
  virtual ~ElementParser() = default;

  /// Appends the elements in about `bytes` more of the document. False once it has ended.
  virtual bool parse(std::size_t bytes, std::vector<Element>& elements) = 0;

  /// What the document has said of its edges so far.
  [[nodiscard]] virtual KindHint kind() const = 0;
};

/// Collective. Rank 0 passes a parser and the others null. Each piece's rows are dealt out at once, so the
/// graph is never on one rank. The properties of nodes become attributes.
KindHint read_elements(const TextInput& input, ElementParser* parser, GraphCollector& collector);

}  // namespace residua
