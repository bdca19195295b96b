#include "io/graphml_writer.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <string_view>

namespace residua {
namespace {

/// Text for an element or an attribute. XML cannot hold most control characters, so they become pictures.
std::string escaped(std::string_view text) {
  constexpr int kControlPictures = 0x2400;
  std::string result;
  for (const char letter : text) {
    if (std::string_view("<>&\"\t\r\n").find(letter) != std::string_view::npos) {
      result += fmt::format("&#{};", static_cast<int>(letter));
    } else if (static_cast<unsigned char>(letter) < ' ') {
      result += fmt::format("&#{};", kControlPictures + letter);
    } else {
      result += letter;
    }
  }
  return result;
}

std::string key(std::string_view id, std::string_view domain, std::string_view name, std::string_view type) {
  return fmt::format("  <key id=\"{}\" for=\"{}\" attr.name=\"{}\" attr.type=\"{}\"/>\n", id, domain,
                     escaped(name), type);
}

template <class Value>
std::string data(std::string_view id, const Value& value) {
  return fmt::format("<data key=\"{}\">{}</data>", id, value);
}

}  // namespace

std::string to_graphml(const std::vector<NamedSubgraph>& sets, bool directed) {
  std::string keys = key("label", "node", "label", "string") + key("set", "node", "set", "int") +
                     key("weight", "edge", "weight", "double");
  std::string nodes;
  std::string edges;
  std::vector<std::string> figures;
  std::set<std::string> seen_vertices;
  std::set<std::pair<std::string, std::string>> seen_edges;
  for (std::size_t index = 0; index < sets.size(); ++index) {
    std::string shared = data("set", index + 1);
    for (const auto& [name, value] : sets[index].figures) {
      const auto figure =
          static_cast<std::size_t>(std::find(figures.begin(), figures.end(), name) - figures.begin());
      const std::string id = fmt::format("figure{}", figure);
      if (figure == figures.size()) keys += key(id, "node", figures.emplace_back(name), "double");
      shared += data(id, value);
    }
    for (const std::string& vertex : sets[index].vertices) {
      if (!seen_vertices.insert(vertex).second) continue;
      nodes += fmt::format("    <node id=\"{}\">{}{}</node>\n", escaped(vertex),
                           data("label", escaped(vertex)), shared);
    }
    for (const auto& [source, target, weight] : sets[index].edges) {
      const bool in_order = directed || source < target;
      if (!seen_edges.emplace(in_order ? source : target, in_order ? target : source).second) continue;
      edges += fmt::format("    <edge source=\"{}\" target=\"{}\">{}</edge>\n", escaped(source),
                           escaped(target), data("weight", weight));
    }
  }
  return fmt::format(
      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<graphml "
      "xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n{}"
      "  <graph edgedefault=\"{}\">\n{}{}  </graph>\n</graphml>\n",
      keys, directed ? "directed" : "undirected", nodes, edges);
}

}  // namespace residua
