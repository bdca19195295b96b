#include "pipeline/follow_up.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "io/graphml_writer.hpp"
#include "io/output_file.hpp"
#include "pipeline/set_sketch.hpp"

namespace residua {
namespace {

/// Collective. On every rank, in an order that does not depend on the ranks.
std::vector<InnerEdge> edges_inside(const Graph& graph, const AnomalousSet& set) {
  std::vector<InnerEdge> all = graph.comm.gather_all(own_edges_among(graph, set.vertices));
  std::sort(all.begin(), all.end(), [](const InnerEdge& a, const InnerEdge& b) {
    return std::tie(a.source, a.target) < std::tie(b.source, b.target);
  });
  return all;
}

/// The members' names, with a mark on each target of a bipartite graph that would pass for one of the
/// sources.
std::vector<std::vector<std::string>> node_names(GraphKind kind, Span<const AnomalousSet> sets,
                                                 std::vector<std::vector<std::string>> members) {
  if (kind != GraphKind::bipartite) return members;
  std::unordered_set<VertexId> all;
  for (const AnomalousSet& set : sets) all.insert(set.vertices.begin(), set.vertices.end());
  for (std::size_t set = 0; set < sets.size(); ++set) {
    for (std::size_t member = 0; member < members[set].size(); ++member) {
      const VertexId id = sets[set].vertices[member];
      if (is_target(id) && all.count(without_role(id)) > 0) members[set][member] += " (target)";
    }
  }
  return members;
}

}  // namespace

void add_members(RowFilter& filter, GraphKind kind, const AnomalousSet& set,
                 const std::vector<std::string>& names) {
  for (std::size_t member = 0; member < names.size(); ++member) {
    const bool target = is_target(set.vertices[member]);
    if (!target) filter.sources.push_back(names[member]);
    if (target || kind == GraphKind::undirected) filter.targets.push_back(names[member]);
  }
}

void write_rows_behind(Job& job, const GraphFiles& files, const std::vector<RowFilter>& sets,
                       const std::string& path) {
  const std::uint64_t count =
      job.timed("write", [&] { return export_rows(job.comm, files.paths, files.read, sets, path); });
  job.progress.note(printable(fmt::format("wrote {}: {} input rows", path, count)));
}

void write_sets_as_graphml(Job& job, const Graph& graph, Span<const AnomalousSet> sets,
                           const std::vector<std::vector<std::string>>& members, const std::string& path) {
  job.timed("write", [&] {
    const std::vector<std::vector<std::string>> nodes = node_names(graph.kind, sets, members);
    std::vector<NamedSubgraph> named;
    for (const AnomalousSet& set : sets) {
      const std::vector<std::string>& names = nodes[named.size()];
      named.push_back({names, {}, {{"p_value", set.p_value}, {"log_evidence", set.log_evidence}}});
      for (const InnerEdge& edge : edges_inside(graph, set))
        named.back().edges.push_back({names[edge.source], names[edge.target], edge.weight});
    }
    agree(job.comm, [&] {
      if (job.comm.is_root()) write_text_file(path, to_graphml(named, graph.kind != GraphKind::undirected));
    });
  });
}

}  // namespace residua
