#include "study/node_labels.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "io/text/strings.hpp"
#include "study/roc_curve.hpp"

namespace residua {
namespace {

constexpr std::uint64_t kMostOfAKind = 1 << 18;

bool marks_anomaly(const std::string& label, const std::string& place) {
  const std::string word = lower_case(label);
  const bool anomaly = word == "1" || word == "true" || word == "yes";
  require_input(
      anomaly || word == "0" || word == "false" || word == "no",
      fmt::format(
          "{} has the label {}; write 1 for an anomaly and 0 for a normal vertex, or leave the cell empty",
          place, shown(label)));
  return anomaly;
}

}  // namespace

NodeLabels::NodeLabels(const Graph& graph, const VertexAttributes& table, std::size_t column, LabelPart part,
                       const std::string& origin)
    : comm_(graph.comm) {
  const std::string place = fmt::format("{}: column {}", origin, shown(table.columns[column].name));
  const Categories labels = categories_by_vertex(graph, table, column);
  require_input(!labels.labels.empty(), place +
                                            " has no label for any vertex of the graph; check that it is "
                                            "filled in, and that the ids are spelled as in the graph");
  std::vector<std::size_t> kinds;
  for (const std::string& label : labels.labels) kinds.push_back(marks_anomaly(label, place) ? 1 : 0);
  constexpr RandomKey kKey(0, "labels");
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    const LabelPart half =
        kKey.stream(graph.ids[vertex]).below(2) == 0 ? LabelPart::validation : LabelPart::test;
    if (labels.codes[vertex] != Categories::kMissing && (part == LabelPart::all || part == half))
      vertices_[kinds[labels.codes[vertex]]].push_back(vertex);
  }
  anomalies_ = comm_.sum<std::uint64_t>(vertices_[1].size());
  judged_ = anomalies_ + comm_.sum<std::uint64_t>(vertices_[0].size());
  require_input(
      anomalies_ > 0 && anomalies_ < judged_,
      fmt::format("{} marks {} of {} vertices{} as anomalies; a study needs some with 1 and some with 0",
                  place, anomalies_, judged_, part == LabelPart::all ? "" : " in this --part"));
  for (std::vector<LocalId>& kind : vertices_) {
    const auto count = comm_.sum<std::uint64_t>(kind.size());
    const auto is_dropped = [&](LocalId vertex) {
      return kKey.branch(0).stream(graph.ids[vertex]).below(count) >= kMostOfAKind;
    };
    kind.erase(std::remove_if(kind.begin(), kind.end(), is_dropped), kind.end());
  }
}

Interval NodeLabels::area(const Buffer<nodes::Verdict>& verdicts) const {
  std::vector<double> kinds[2];
  for (const int kind : {0, 1}) {
    for (const LocalId vertex : vertices_[kind]) kinds[kind].push_back(verdicts[vertex].score);
    kinds[kind] = comm_.gather_all(kinds[kind]);
  }
  return area_under_roc(std::move(kinds[0]), std::move(kinds[1]));
}

}  // namespace residua
