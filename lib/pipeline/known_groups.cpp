#include "pipeline/known_groups.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_map>

#include "core/error.hpp"
#include "core/printable.hpp"
#include "io/vertex_groups.hpp"

namespace residua {
namespace {

using Role = GroupMember::Role;

/// The roles in which the rows name some vertices. Only a bipartite graph has targets here.
class Census {
 public:
  /// Collective. One pass over the rows; `wanted` is the same on every rank.
  Census(const Communicator& comm, const InputRows& rows, Span<const VertexId> wanted)
      : target_bit_(rows.kind == GraphKind::bipartite ? kTargetBit : 0) {
    for (const VertexId id : wanted) {
      for (const VertexId role : {id, id | target_bit_}) places_.emplace(role, places_.size());
    }
    seen_.resize(places_.size());
    agree(comm, [&] {
      rows.data.for_each_batch([&](const EdgeList& edges) {
        mark(edges.source, 0);
        mark(edges.target, target_bit_);
        mark(edges.declared, 0);
      });
    });
    comm.sum_each(seen_);
  }

  [[nodiscard]] bool has(VertexId id, Role role) const {
    return (role != Role::target && seen_[places_.at(id)] > 0) ||
           (role != Role::source && seen_[places_.at(id | target_bit_)] > 0);
  }

 private:
  void mark(Span<const VertexId> ids, VertexId role) {
    for (const VertexId id : ids) {
      if (const auto place = places_.find(id | role); place != places_.end()) seen_[place->second] = 1;
    }
  }

  VertexId target_bit_;
  std::unordered_map<VertexId, std::size_t> places_;
  std::vector<std::uint32_t> seen_;
};

/// `ids` holds one for each member.
std::vector<VertexId> ids_in_roles(const std::vector<GroupMember>& members, const VertexId* ids,
                                   GraphKind kind) {
  const bool bipartite = kind == GraphKind::bipartite;
  std::vector<VertexId> group;
  for (const GroupMember& member : members) {
    const VertexId id = *ids++;
    if (id == kNoVertex) continue;
    if (!bipartite || member.role != Role::target) group.push_back(id);
    if (bipartite && member.role != Role::source) group.push_back(id | kTargetBit);
  }
  // Sources alone have no edges among them, but would be taken for both roles.
  if (bipartite && std::none_of(group.begin(), group.end(), is_target)) group.clear();
  return group;
}

std::string describe(const GroupMember& member, GraphKind kind) {
  if (kind != GraphKind::bipartite || member.role == Role::any) return fmt::format("\"{}\"", member.name);
  return fmt::format("the {} \"{}\"", member.role == Role::source ? "source" : "target", member.name);
}

}  // namespace

std::vector<std::vector<VertexId>> read_known_groups(Job& job, const std::string& path, const InputRows& rows,
                                                     bool continue_a_run) {
  if (path.empty()) return {};
  const std::vector<std::vector<GroupMember>> named = read_vertex_groups(job.comm, path);
  std::vector<std::string> names;
  for (const std::vector<GroupMember>& group : named) {
    for (const GroupMember& member : group) names.push_back(member.name);
  }
  const Buffer<VertexId> ids = rows.data.names.find(job.comm, names);
  const Census census(job.comm, rows, ids);

  std::vector<std::vector<VertexId>> groups;
  std::vector<const GroupMember*> strangers;
  const VertexId* next = ids.data();
  for (const std::vector<GroupMember>& group : named) {
    groups.push_back(ids_in_roles(group, next, rows.kind));
    for (const GroupMember& member : group) {
      if (!census.has(*next++, member.role)) strangers.push_back(&member);
    }
  }
  std::string note =
      fmt::format("excluding the edges inside the groups of {}: {} in all", path, groups.size());
  if (!strangers.empty()) {
    const std::string example = describe(*strangers[0], rows.kind);
    require_input(continue_a_run || strangers.size() < ids.size(),
                  fmt::format("{}: it names no vertex of the graph, starting with {}; give a group a line, "
                              "with commas between the names, or a table with a column \"vertex\"",
                              path, example));
    note += fmt::format("; names that are not in {}, such as {}: {}",
                        continue_a_run ? "these rows" : "the graph", example, strangers.size());
  }
  job.progress.note(printable(note));
  return groups;
}

}  // namespace residua
