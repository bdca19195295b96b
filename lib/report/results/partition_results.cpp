#include "report/results/partition_results.hpp"

#include "report/row_streams.hpp"

namespace residua {
namespace {

Record cost_fields(const LayoutCost& cost) {
  return {{"volume", cost.volume},          {"max_volume", cost.max_volume},
          {"messages", cost.messages},      {"max_messages", cost.max_messages},
          {"imbalance", cost.imbalance},    {"vector_imbalance", cost.vector_imbalance},
          {"empty_parts", cost.empty_parts}};
}

Record reuse_fields(const ReuseStep& step) {
  return {{"action", std::string(name_of(step.action))},
          {"new_vertices", step.new_vertices},
          {"drift", step.drift}};
}

Record overlap_fields(const Overlap& overlap) {
  return {{"shared_vertices", overlap.shared},
          {"overlap", static_cast<double>(overlap.shared) / static_cast<double>(overlap.in_graph)}};
}

Record grid_fields(PartitionMethod method, Grid grid, Layout layout) {
  return {{"method", std::string(method_entry(method).name)},
          {"layout", std::string(name_of(layout))},
          {"parts", grid.parts()},
          {"grid_rows", grid.rows},
          {"grid_columns", grid.columns}};
}

void append(Record& record, const Record& more) { record.insert(record.end(), more.begin(), more.end()); }

}  // namespace

Document describe_partition(const PartitionResult& result) {
  Record fields = grid_fields(result.about.method, result.about.grid, result.layout);
  append(fields, cost_fields(result.cost));
  const double ratio = result.random_volume > 0 ? static_cast<double>(result.cost.volume) /
                                                      static_cast<double>(result.random_volume)
                                                : 1;
  append(fields, {{"random_volume", result.random_volume}, {"volume_saved", 1 - ratio}});
  if (result.overlap) append(fields, overlap_fields(*result.overlap));
  if (result.reuse) append(fields, reuse_fields(*result.reuse));
  append(fields, {{"vertices", result.graph.counts.vertices}, {"edges", result.graph.counts.edges}});
  Document document;
  for (auto& [key, value] : fields) document.add(key, std::move(value));
  document.say("The counts are exact, for one product with one vector on a rank for each part.");
  return document;
}

ResultTable parts_table(const PartitionResult& result) {
  ResultTable table{
      "assignment",
      {{"vertex"}, {"role", "", result.graph.kind == GraphKind::undirected ? 0 : kEverywhere}, {"part"}}};
  table.stream =
      stream_vertices(result.graph.comm, result.graph.owned_ids(), result.data.names, 1,
                      [&result](std::size_t row, List& cells) { cells.emplace_back(result.parts[row]); });
  return table;
}

void add_placement(Document& document, const PlacementReport& report) {
  if (report.reason.empty()) return;
  Record fields = grid_fields(report.method, report.grid, layout_of(report.grid));
  append(fields, {{"reason", report.reason},
                  {"stored_blocks", report.stored_blocks},
                  {"zoltan_calls", report.zoltan_calls}});
  if (report.overlap) append(fields, overlap_fields(*report.overlap));
  List steps;
  for (const ReuseStep& step : report.steps) {
    Record row = reuse_fields(step);
    append(row, cost_fields(step.cost));
    steps.emplace_back(std::move(row));
  }
  fields.emplace_back("history", std::move(steps));
  document.add("partition", std::move(fields), kInJson);
}

}  // namespace residua
