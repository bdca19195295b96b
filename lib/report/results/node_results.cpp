#include "report/results/node_results.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "links/pairs.hpp"
#include "report/exhibits.hpp"
#include "report/row_streams.hpp"

namespace residua {
namespace {

using nodes::Kind;
using nodes::kKindNames;
using nodes::Verdict;
using SharedResult = std::shared_ptr<const NodeResult>;

constexpr std::size_t kNodesInText = 20;
constexpr std::size_t kNodesInChart = 500;

std::string kind_of(const Verdict& verdict) {
  return std::string(kKindNames.at(static_cast<std::size_t>(verdict.kind)));
}

/// Collective.
std::vector<std::string> names_of(const Communicator& comm, const NodeResult& result,
                                  Span<const Verdict> verdicts) {
  std::vector<VertexId> ids;
  for (const Verdict& verdict : verdicts) ids.push_back(verdict.vertex);
  return result.names.spell(comm, ids);
}

Value value_of(const nodes::Feature& feature, double value) {
  if (feature.kind == nodes::FeatureKind::category) return feature.labels.at(static_cast<std::size_t>(value));
  return value;
}

/// An expected date is given to the day, unless all dates are within a month.
List date_row(const nodes::Feature& feature, const nodes::Difference& difference) {
  constexpr double kDay = 86400;
  const double step = feature.greatest - feature.least > 31 * kDay ? kDay : 1;
  const TimeFormat iso{"%Y-%m-%d"};
  return {feature.name, iso.spell(difference.value),
          iso.spell(std::round(difference.expected / step) * step)};
}

/// Rows of a feature's name, its value and what was expected.
List differences_of(const NodeResult& result, const Verdict& verdict) {
  List rows;
  for (std::size_t place = 0; place < verdict.differing; ++place) {
    const nodes::Difference& difference = verdict.differences.at(place);
    const nodes::Feature& feature = result.features.columns[difference.feature];
    rows.emplace_back(feature.is_date && feature.kind != nodes::FeatureKind::category
                          ? date_row(feature, difference)
                          : List{feature.name, value_of(feature, difference.value),
                                 value_of(feature, difference.expected)});
  }
  return rows;
}

std::string reason_of(const NodeResult& result, const Verdict& verdict, const List& differences) {
  if (verdict.set > 0) {
    const AnomalousSet& set = result.sets[verdict.set - 1];
    return fmt::format("in set {}: {} vertices with {} edges, expected {}", verdict.set, set.vertices.size(),
                       set.edges, spell_value(set.expected_edges, 3));
  }
  if (verdict.kind == Kind::structure) {
    if (verdict.stray_edges == 0) return {};
    if (result.kind == GraphKind::bipartite) return fmt::format("degree {}", verdict.degree);
    return fmt::format("edges in no triangle: {} of {}", verdict.stray_edges, verdict.degree);
  }
  std::string reason;
  for (const Value& difference : differences) {
    const List& cells = std::get<List>(difference.content);
    reason += fmt::format("{}{} {}, expected {}", reason.empty() ? "" : "; ",
                          std::get<std::string>(cells[0].content), spell_value(cells[1], 4),
                          spell_value(cells[2], 3));
  }
  return reason;
}

std::vector<ResultColumn> ranking_columns(const NodeResult& result) {
  std::vector<ResultColumn> columns = {{"vertex"},
                                       {"score"},
                                       {"side", "", result.kind == GraphKind::bipartite ? kEverywhere : 0},
                                       {"p_value", "", kEverywhere, 2},
                                       {"flagged"}};
  if (!result.explained) return columns;
  columns.insert(columns.end(), {{"kind"},
                                 {"reason"},
                                 {"features", "", kInJson, 4, {{"name"}, {"value"}, {"expected"}}},
                                 {"set", "", kInJson}});
  for (const std::string_view kind : kKindNames)
    columns.push_back({fmt::format("{}_score", kind), "", kInJson});
  return columns;
}

List ranking_row(const NodeResult& result, const Verdict& verdict, std::string name) {
  List row = {std::move(name), verdict.score, is_target(verdict.vertex) ? "target" : "source",
              verdict.p_value, verdict.p_value <= result.level};
  if (!result.explained) return row;
  List differences = differences_of(result, verdict);
  row.reserve(row.size() + 4 + kKindNames.size());
  row.emplace_back(kind_of(verdict));
  row.emplace_back(reason_of(result, verdict, differences));
  row.emplace_back(std::move(differences));
  row.push_back(verdict.set > 0 ? Value(verdict.set) : Value());
  for (const float score : verdict.kind_scores) row.emplace_back(links::settled(score, 6));
  return row;
}

ResultTable ranking_table(const Communicator& comm, const SharedResult& result, std::uint64_t count,
                          Formats formats) {
  ResultTable table{"nodes", ranking_columns(*result), formats};
  table.stream = stream_in_order(comm, result->ranking, count, [comm, result](Span<const Verdict> part) {
    std::vector<std::string> names = names_of(comm, *result, part);
    List rows;
    for (std::size_t row = 0; row < part.size(); ++row)
      rows.emplace_back(ranking_row(*result, part[row], std::move(names[row])));
    return rows;
  });
  return table;
}

/// Collective.
Chart ranking_chart(const Communicator& comm, const NodeResult& result) {
  Chart chart{"The highest scores",
              "A vertex at or above the threshold is flagged.",
              {"Place in the ranking", ChartAxis::Scale::log},
              {"Score"}};
  chart.shape = Chart::Shape::wide;
  for (const std::string_view kind : kKindNames)
    chart.series.push_back({result.explained ? std::string(kind) : "", {}, ChartSeries::Mark::dots});
  double place = 0;
  deal_in_order(comm, result.ranking, kNodesInChart, kNodesInChart, [&](Span<const Verdict> batch) {
    const std::vector<std::string> names = names_of(comm, result, batch);
    for (std::size_t row = 0; row < batch.size(); ++row) {
      chart.series[result.explained ? static_cast<std::size_t>(batch[row].kind) : 0].points.push_back(
          {++place, batch[row].score, kUnset, kUnset, names[row]});
    }
  });
  if (result.threshold) {
    chart.series.push_back(
        {"threshold", {{1, *result.threshold}, {place, *result.threshold}}, ChartSeries::Mark::guide, true});
  }
  return chart;
}

Record flagged_by_kind(const NodeResult& result) {
  Record counts;
  for (std::size_t kind = 0; kind < kKindNames.size(); ++kind)
    counts.emplace_back(kKindNames.at(kind), result.flagged_by_kind.at(kind));
  return counts;
}

void add_summary(Document& document, const NodeResult& result) {
  document.add("flagged", result.flagged, kInJson);
  if (result.explained) document.add("flagged_by_kind", flagged_by_kind(result), kInJson);
  document.add("level", result.level, kInJson);
  document.add("threshold", result.threshold ? Value(*result.threshold) : Value(), kInJson);
  document.add("detector", result.detector, kInJson);
  document.add("reproduce", result.reproduce, kInJson);
  document.add("columns",
               Record{{"used", result.features.columns.size()},
                      {"constant", result.features.constant},
                      {"identifiers", result.features.identifiers}},
               kInJson);
  document.add("vertices", result.counts.vertices, kInJson);
  document.add("edges", result.counts.edges, kInJson);
}

std::string legend_of(const NodeResult& result) {
  std::string text = "A p-value is about the share of ordinary vertices that score so high.";
  if (!result.explained) return text;
  if (!result.features.columns.empty()) {
    text +=
        " The kind says what is unusual: the vertex's features, the structure of its edges, or the mismatch "
        "between its features and those around it.";
  }
  return text + " Sets are numbered as the command detect lists them.";
}

}  // namespace

Document describe_nodes(const Communicator& comm, NodeResult ranked, std::optional<std::size_t> top) {
  const auto result = std::make_shared<const NodeResult>(std::move(ranked));
  const std::uint64_t vertices = result->counts.vertices;
  const std::uint64_t listed = top.value_or(0) == 0 ? vertices : *top;
  const std::uint64_t shown = top ? listed : kNodesInText;
  Document document;
  document.show(Headline{"The most anomalous vertices"});
  Highlights counts{result->explained ? flagged_by_kind(*result) : Record()};
  counts.values.insert(counts.values.begin(), {"flagged", result->flagged});
  document.show(std::move(counts));
  document.say(
      fmt::format("{} of {} vertices {} flagged at level {}, where chance alone could flag about {}.{}",
                  result->flagged, vertices, result->flagged == 1 ? "is" : "are", result->level,
                  spell_value(result->level * static_cast<double>(vertices), 2),
                  shown < vertices ? fmt::format(" The first {} (--top 0 shows all):", shown) : ""));
  document.add(ranking_table(comm, result, shown, kInText));
  document.add(ranking_table(comm, result, listed, kInJson | kInCsv));
  document.say(legend_of(*result));
  document.show(ranking_chart(comm, *result));
  add_summary(document, *result);
  return document;
}

}  // namespace residua
