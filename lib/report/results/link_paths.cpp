#include "report/results/link_paths.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <set>

#include "report/exhibits.hpp"

namespace residua {
namespace {

constexpr std::size_t kMostDrawings = 12;

using Path = std::vector<std::string>;

std::string sentence_for(const ExplainedLink& link) {
  if (link.paths.empty()) return "No other path joins them.";
  const auto [two, three, four] = link.counts;
  if (two + three + four == 0)
    return fmt::format("The shortest other path has {} links.", link.paths[0].size() - 1);
  return fmt::format("Other paths: {} of two links, {} of three and {} of four.", two, three, four);
}

/// A row for each path, with its length and its vertices.
List routes_of(const ExplainedLink& link, GraphKind kind) {
  List routes;
  for (const Path& path : link.paths) {
    routes.emplace_back(
        List{path.size() - 1, fmt::to_string(fmt::join(path, kind == GraphKind::directed ? " -> " : " - "))});
  }
  if (routes.empty()) routes.emplace_back(List{Value(), "none"});
  return routes;
}

/// The ends stand in the first and the last layer, and every other vertex as early as a path reaches it.
Drawing drawing_of(const ExplainedLink& link, GraphKind kind) {
  Drawing drawing{
      fmt::format("{} {} {}", link.source, kind == GraphKind::directed ? "to" : "and", link.target),
      sentence_for(link)};
  drawing.layout = Drawing::Layout::layers;
  drawing.directed = kind == GraphKind::directed;
  if (!link.group.empty()) drawing.facts.emplace_back("group", link.group);
  drawing.facts.emplace_back("score", link.score.value);
  drawing.vertices = {{link.source, 0, true}, {link.target, 1, true}};
  drawing.edges = {{0, 1, 1, true}};
  // The two sides of a bipartite graph may use the same name.
  std::map<std::pair<std::string, bool>, std::size_t> places;
  std::set<std::pair<std::size_t, std::size_t>> drawn;
  for (const Path& path : link.paths) {
    for (std::size_t step = 1, from = 0; step < path.size(); ++step) {
      std::size_t to = 1;
      if (step + 1 < path.size()) {
        to = places
                 .try_emplace({path[step], kind == GraphKind::bipartite && step % 2 == 1},
                              drawing.vertices.size())
                 .first->second;
        if (to == drawing.vertices.size()) drawing.vertices.push_back({path[step], step});
        drawing.vertices[to].layer = std::min(drawing.vertices[to].layer, step);
      }
      if (drawn.insert({from, to}).second && (drawing.directed || drawn.count({to, from}) == 0))
        drawing.edges.push_back({from, to});
      from = to;
    }
  }
  for (std::size_t vertex = 2; vertex < drawing.vertices.size(); ++vertex) {
    drawing.vertices[1].layer = std::max(drawing.vertices[1].layer, drawing.vertices[vertex].layer + 1);
  }
  return drawing;
}

}  // namespace

void add_explanations(Document& document, const AnomalyResult& result) {
  if (result.explained.empty()) return;
  const Formats with_groups = result.grouped ? kEverywhere : 0;
  ResultTable table{"explanations",
                    {{"group", "", with_groups},
                     {"source"},
                     {"target"},
                     {"score", "", kEverywhere, 6},
                     {"paths_of_2"},
                     {"paths_of_3"},
                     {"paths_of_4"},
                     {"paths", "", kInJson},
                     {"routes", "", kInText, 4, {{"links"}, {"path"}}}},
                    kInText | kInJson};
  document.show(Section{"Connecting paths", "The dashed line is the link in question."});
  for (const ExplainedLink& link : result.explained) {
    table.add_row({link.group, link.source, link.target, link.score.value, link.counts[0], link.counts[1],
                   link.counts[2], link.paths, routes_of(link, result.summary.kind)});
    if (table.rows.size() <= kMostDrawings) document.show(drawing_of(link, result.summary.kind));
  }
  document.say(result.grouped
                   ? "The least likely link of each of the first groups, and what else connects its ends:"
                   : "What else connects the ends of the first links:");
  document.add(std::move(table));
}

ResultTable with_explanations(ResultTable ranking, const AnomalyResult& result) {
  const Formats with_groups = result.grouped ? kEverywhere : 0;
  const std::vector<ResultColumn> added = {{"source", "", with_groups},
                                           {"target", "", with_groups},
                                           {"link_score", "", with_groups},
                                           {"paths_of_2"},
                                           {"paths_of_3"},
                                           {"paths_of_4"},
                                           {"routes", "", kEverywhere, 4, {{"links"}, {"path"}}}};
  ranking.columns.insert(ranking.columns.end(), added.begin(), added.end());
  std::vector<List> cells;
  for (const ExplainedLink& link : result.explained) {
    cells.push_back({link.source, link.target, link.score.value, link.counts[0], link.counts[1],
                     link.counts[2], routes_of(link, result.summary.kind)});
  }
  // The last stands for all the rows that have no explanation.
  cells.emplace_back(added.size()).back() = List();
  auto& send = ranking.stream.value().send;
  send = [plain = std::move(send), cells](std::uint64_t wanted, const RowSink& sink) {
    std::size_t place = 0;
    plain(wanted, [&](List rows) {
      for (Value& row : rows) {
        const List& more = cells[std::min(place++, cells.size() - 1)];
        List& own = std::get<List>(row.content);
        own.insert(own.end(), more.begin(), more.end());
      }
      sink(rows);
    });
  };
  return ranking;
}

}  // namespace residua
