#include "report/results/results.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/results/model_results.hpp"
#include "report/results/sketch_results.hpp"
#include "report/row_streams.hpp"

namespace residua {
namespace {

List as_names(const std::vector<VertexId>& ids) {
  List names;
  for (const VertexId id : ids) names.emplace_back(std::to_string(id));
  return names;
}

ResultTable sets_table(const DetectResult& result, std::size_t count, Formats formats) {
  ResultTable table{"sets", set_columns(result.kind, result.weighted), formats};
  for (std::size_t set = 0; set < count; ++set) {
    table.add_row(set_row(result.kind, set + 1, result.detection.sets[set], result.members[set]));
  }
  return table;
}

std::string headline(const DetectResult& result, std::size_t shown) {
  const std::size_t count = result.detection.sets.size();
  if (!result.detection.detected) {
    return fmt::format("No set stands out at level {}.{}", result.level,
                       count > 0 ? " These came nearest:" : "");
  }
  if (count == 1) return "1 set stands out:";
  return fmt::format("{} sets stand out, best first{}:", count,
                     shown < count ? fmt::format(". The first {} (--top 0 shows all)", shown) : "");
}

}  // namespace

std::vector<ResultColumn> set_columns(GraphKind kind, bool weighted) {
  const bool has_roles = kind != GraphKind::undirected;
  const Formats weights = weighted ? kEverywhere : 0;
  const Formats sides = has_roles ? kInText | kInJson : 0;
  return {{"rank"},
          {"size"},
          {"edges"},
          {"expected_edges", "", kEverywhere, 3},
          {"weight", "", weights},
          {"expected_weight", "", weights, 3},
          {"log_evidence"},
          {"p_value", "", kEverywhere, 2},
          {"vertices", "", has_roles ? kInJson : kInText | kInJson},
          {"sources", "", sides},
          {"targets", "", sides},
          {"vertex", "", kInCsv},
          {"role", "", has_roles ? kInCsv : 0}};
}

List set_row(GraphKind kind, std::size_t rank, const AnomalousSet& set,
             const std::vector<std::string>& names) {
  List members;
  List sources;
  List targets;
  List roles;
  for (std::size_t member = 0; member < names.size(); ++member) {
    const VertexId id = set.vertices[member];
    // Only in a directed graph are a source and a target of one name the same vertex.
    const bool second_role = kind == GraphKind::directed && is_target(id) &&
                             std::binary_search(set.vertices.begin(), set.vertices.end(), without_role(id));
    if (!second_role) members.emplace_back(names[member]);
    (is_target(id) ? targets : sources).emplace_back(names[member]);
    roles.emplace_back(role_of(id));
  }
  return {rank,
          members.size(),
          set.edges,
          set.expected_edges,
          set.weight,
          set.expected_weight,
          set.log_evidence,
          set.p_value,
          members,
          sources,
          targets,
          names,
          roles};
}

Document describe_graph(const GraphSummary& summary) {
  Document document;
  document.add("vertices", summary.counts.vertices);
  document.add("edges", summary.counts.edges);
  document.add("snapshots", summary.snapshots);
  return document;
}

Document describe_generated(const GenerateResult& result) {
  Document document = describe_graph(result.summary);
  ResultTable table{"planted",
                    {{"set", "planted_set"}, {"size"}, {"edges"}, {"vertices"}, {"sources"}, {"targets"}},
                    kInText | kInJson};
  for (const PlantedSet& set : result.planted) {
    table.add_row({table.rows.size() + 1, set.vertices().size(), set.edges, as_names(set.vertices()),
                   set.targets.empty() ? List() : as_names(set.members), as_names(set.targets)});
  }
  document.add(std::move(table));
  return document;
}

Document describe_eigenvalues(const EigsResult& result) {
  const Eigenpairs& pairs = result.pairs;
  const bool singular = result.kind != GraphKind::undirected;
  ResultTable table{"",
                    {{"rank", "", kInText | kInCsv},
                     {"eigenvalues", "eigenvalue", singular ? kInJson | kInCsv : kEverywhere, 10},
                     {"singular_values", "singular_value", singular ? kInText | kInJson : 0, 10},
                     {"residuals", "residual", kEverywhere, 2}}};
  for (std::size_t pair = 0; pair < pairs.values.size(); ++pair) {
    table.add_row({pair + 1, pairs.values[pair], pairs.values[pair], pairs.residuals[pair]});
  }
  Document document;
  document.add(std::move(table));
  document.add("converged", pairs.converged);
  add_model(document, result.model);
  document.add("vertices", result.counts.vertices, kInJson);
  document.add("edges", result.counts.edges, kInJson);
  return document;
}

ResultTable eigenvector_table(const Communicator& comm, const EigsResult& result) {
  ResultTable table{"eigenvectors",
                    {{"vertex"}, {"role", "", result.kind == GraphKind::undirected ? 0 : kEverywhere}}};
  for (std::size_t pair = 1; pair <= result.pairs.values.size(); ++pair) {
    table.columns.push_back({fmt::format("vector_{}", pair), "", kEverywhere, 8});
  }
  const std::size_t width = result.pairs.values.size();
  table.stream =
      stream_vertices(comm, result.vertices, result.names, width, [&result](std::size_t row, List& cells) {
        std::visit([&](const auto& panel) { cells.insert(cells.end(), panel.row(row), panel.row(row + 1)); },
                   result.pairs.vectors);
      });
  return table;
}

Document describe_detection(const DetectResult& result, std::optional<std::size_t> top) {
  const Detection& detection = result.detection;
  const std::size_t listed =
      top.value_or(0) == 0 ? detection.sets.size() : std::min(*top, detection.sets.size());
  const std::size_t shown = top ? listed : std::min(listed, kSetsInText);
  Document document;
  document.add("detected", detection.detected, kInJson);
  document.add("p_value", detection.p_value, kInJson);
  document.add("log_evidence", detection.log_evidence, kInJson);
  document.say(headline(result, shown));
  document.add(sets_table(result, shown, kInText));
  document.add(sets_table(result, listed, kInJson | kInCsv));
  add_statistic(document, result.statistic, result.model);
  if (detection.detected && result.statistic.name == kDefaultStatistic) document.say(kNaturalCliques);
  add_sketches(document, result);
  add_model(document, result.model);
  document.add("vertices", result.counts.vertices, kInJson);
  document.add("edges", result.counts.edges, kInJson);
  return document;
}

}  // namespace residua
