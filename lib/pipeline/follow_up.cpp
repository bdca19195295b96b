#include "pipeline/follow_up.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "io/graphml_writer.hpp"
#include "io/output_file.hpp"
#include "io/vertex_groups.hpp"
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

std::vector<std::vector<VertexId>> read_known_groups(Job& job, const std::string& path,
                                                     const InputRows& rows) {
  if (path.empty()) return {};
  const std::vector<std::vector<std::string>> named = read_vertex_groups(job.comm, path);
  std::vector<std::string> names;
  for (const std::vector<std::string>& group : named) names.insert(names.end(), group.begin(), group.end());
  const Buffer<VertexId> ids = rows.data.names.find(job.comm, names);

  std::vector<std::vector<VertexId>> groups;
  const VertexId* next = ids.data();
  for (const std::vector<std::string>& group : named) {
    std::remove_copy(next, next + group.size(), std::back_inserter(groups.emplace_back()), kNoVertex);
    next += group.size();
  }
  std::string note =
      fmt::format("excluding the edges inside the groups of {}: {} in all", path, groups.size());
  if (const auto stranger = std::find(ids.begin(), ids.end(), kNoVertex); stranger != ids.end()) {
    const std::string& example = names[static_cast<std::size_t>(stranger - ids.begin())];
    const auto strangers = static_cast<std::size_t>(std::count(ids.begin(), ids.end(), kNoVertex));
    require_input(
        strangers < ids.size(),
        fmt::format(
            "{}: it names no vertex of the graph, starting with \"{}\"; give a group a line, with commas "
            "between the names, or a table with a column \"vertex\"",
            path, example));
    note += fmt::format("; names that are not in the graph, such as \"{}\": {}", example, strangers);
  }
  job.progress.note(printable(note));
  return groups;
}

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
