#include "report/pages/sets.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "pipeline/set_sketch.hpp"
#include "report/html/markup.hpp"

namespace residua {
namespace {

/// Without their edges, more members than this make no picture.
constexpr std::size_t kMostWithoutEdges = 24;

Stored find_sketch(Stored result, std::size_t step, std::size_t rank) {
  for (const Stored sketch : result["sketches"].items()) {
    if (sketch["step"].count() == step && sketch["rank"].count() == rank) return sketch;
  }
  return {};
}

/// Adds one side's vertices, and returns their places.
std::vector<std::size_t> add_side(Drawing& drawing, Stored names, Stored bands, std::size_t layer) {
  std::vector<std::size_t> places;
  for (const Stored item : bands.list().empty() ? names.items() : bands.items()) {
    if (places.size() == kMostBands) break;
    places.push_back(drawing.vertices.size());
    drawing.vertices.push_back(bands.list().empty() ? Drawing::Vertex{item.text(), layer}
                                                    : Drawing::Vertex{"", layer, false, item.count()});
  }
  return places;
}

/// Draws a vertex that both sends and receives once, if a third of them do. Otherwise the set is a flow from
/// one side to the other.
void merge_roles(Drawing& drawing) {
  std::map<std::string, std::size_t> place_of;
  std::vector<Drawing::Vertex> merged;
  for (const Drawing::Vertex& vertex : drawing.vertices) {
    if (place_of.emplace(vertex.name, merged.size()).second) merged.push_back({vertex.name});
  }
  if (3 * (drawing.vertices.size() - merged.size()) < merged.size() || merged.size() > kMostBands) return;
  for (Drawing::Edge& edge : drawing.edges) {
    edge.source = place_of[drawing.vertices[edge.source].name];
    edge.target = place_of[drawing.vertices[edge.target].name];
  }
  drawing.vertices = std::move(merged);
  drawing.layout = Drawing::Layout::ring;
}

/// Every pair that could be joined. A result without sketches still shows when all of them are.
std::vector<Drawing::Edge> all_pairs(const Drawing& drawing, const std::vector<std::size_t>& rows,
                                     const std::vector<std::size_t>& columns) {
  std::vector<Drawing::Edge> edges;
  for (const std::size_t row : rows) {
    for (const std::size_t column : columns) {
      const bool loop = drawing.directed && drawing.vertices[row].name == drawing.vertices[column].name;
      if (row < column && !loop) edges.push_back({row, column});
    }
  }
  return edges;
}

std::string caption_of(const Drawing& drawing, Stored result, Stored set, bool banded) {
  if (drawing.edges.empty() && set["edges"].count() > 0) return "The result does not hold this set's edges.";
  std::string caption;
  if (banded) {
    caption = fmt::format("{} in bands, busiest first. A stronger colour has more of its pairs joined. ",
                          drawing.layout == Drawing::Layout::ring ? "Members against members,"
                                                                  : "Sources down and targets across,");
  }
  if (result["run"]["settings"]["exclude"].exists() && !result["steps"].exists())
    caption += "Edges inside excluded groups are drawn, but not counted.";
  return caption;
}

void draw_set(Drawing& drawing, Stored result, Stored set, Stored sketch) {
  const GraphKind kind = kind_of(result, set);
  const bool has_roles = kind != GraphKind::undirected;
  drawing.directed = kind == GraphKind::directed;
  drawing.layout = has_roles ? Drawing::Layout::layers : Drawing::Layout::ring;
  const Stored sources = set[has_roles ? "sources" : "vertices"];
  const std::vector<std::size_t> rows = add_side(drawing, sources, sketch["row_bands"], 0);
  const std::vector<std::size_t> columns =
      has_roles ? add_side(drawing, set["targets"], sketch["column_bands"], 1) : rows;
  for (const Stored cell : sketch["cells"].items()) {
    if (cell[0].count() < rows.size() && cell[1].count() < columns.size())
      drawing.edges.push_back({rows[cell[0].count()], columns[cell[1].count()], cell[2].number()});
  }
  if (!sketch.exists()) {
    drawing.edges = all_pairs(drawing, rows, columns);
    const std::size_t longer = std::max(sources.list().size(), set["targets"].list().size());
    if (drawing.edges.size() != set["edges"].count() || longer > kMostBands) drawing.edges.clear();
    if (drawing.edges.empty() && longer > kMostWithoutEdges) drawing.vertices.clear();
  }
  const bool banded = !sketch["row_bands"].list().empty() || !sketch["column_bands"].list().empty();
  if (drawing.directed && !banded) merge_roles(drawing);
  drawing.caption = caption_of(drawing, result, set, banded);
}

std::string spell_size(Stored result, Stored set) {
  if (kind_of(result, set) == GraphKind::undirected) return readable(set["size"].number());
  return fmt::format("{} {} {}", set["sources"].list().size(),
                     kind_of(result, set) == GraphKind::directed ? "→" : "×", set["targets"].list().size());
}

}  // namespace

GraphKind kind_of(Stored result, Stored set) {
  for (const GraphKind kind : {GraphKind::bipartite, GraphKind::directed, GraphKind::undirected}) {
    const bool stated = result["kind"].exists() ? result["kind"].text() == name_of(kind)
                                                : result["run"]["settings"][name_of(kind)].is_true();
    if (stated) return kind;
  }
  return set["sources"].exists() ? GraphKind::bipartite : GraphKind::undirected;
}

std::string spell_p_value(double p_value) { return p_value < 1e-300 ? "< 1e-300" : readable(p_value, 2); }

std::string describe_set(Stored result, Stored set) {
  const auto count = [&](const char* key) { return static_cast<double>(set[key].list().size()); };
  const std::string members =
      kind_of(result, set) == GraphKind::undirected
          ? counted(set["size"].number(), "member")
          : counted(count("sources"), "source") + ", " + counted(count("targets"), "target");
  if (set["weight"].exists()) {
    return fmt::format("{} and edges that weigh {}, where {} was expected", members,
                       readable(set["weight"].number()), readable(set["expected_weight"].number(), 2));
  }
  return fmt::format("{} and {}, where {} were expected", members, counted(set["edges"].number(), "edge"),
                     readable(set["expected_edges"].number(), 2));
}

Drawing set_card(Stored result, std::size_t step, Stored set, std::size_t number) {
  Drawing card{fmt::format("Set {}", number)};
  card.colour = number - 1;
  const char* amount = set["weight"].exists() ? "weight" : "edges";
  card.facts = {{"size", spell_size(result, set)},
                {amount, readable(set[amount].number())},
                {"expected", readable(set[fmt::format("expected_{}", amount)].number(), 2)},
                {"p-value", spell_p_value(set["p_value"].number())}};
  if (kind_of(result, set) == GraphKind::undirected) {
    card.facts.emplace_back("members", set["vertices"].list());
  } else {
    card.facts.insert(card.facts.end(),
                      {{"sources", set["sources"].list()}, {"targets", set["targets"].list()}});
  }
  draw_set(card, result, set, find_sketch(result, step, set["rank"].count()));
  return card;
}

std::vector<ResultColumn> set_headings(Stored set) {
  const Formats weights = set["weight"].exists() ? kOnPage : 0;
  return {{"size"},
          {"edges"},
          {"expected_edges"},
          {"weight", "", weights},
          {"expected_weight", "", weights},
          {"log_evidence"},
          {"p-value"},
          {"members"}};
}

List set_cells(Stored result, Stored set) {
  return {spell_size(result, set),
          readable(set["edges"].number()),
          readable(set["expected_edges"].number()),
          readable(set["weight"].number()),
          readable(set["expected_weight"].number()),
          readable(set["log_evidence"].number()),
          spell_p_value(set["p_value"].number()),
          set["vertices"].list()};
}

}  // namespace residua
