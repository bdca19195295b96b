#include "pipeline/links/link_completion.hpp"

#include <fmt/core.h>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "core/printable.hpp"
#include "io/vertex_groups.hpp"

namespace residua {
namespace {

using Names = std::vector<std::string>;

/// Collective.
std::vector<Names> groups_asked_for(Job& job, const CompletionSettings& settings) {
  std::vector<Names> groups;
  if (!settings.members.empty()) groups.push_back(settings.members);
  if (settings.groups_file.empty()) return groups;
  const auto listed = job.timed("load", [&] { return read_vertex_groups(job.comm, settings.groups_file); });
  require_input(!listed.empty(),
                settings.groups_file + ": names no group; put the members of one on each line");
  for (const auto& group : listed) {
    Names& names = groups.emplace_back();
    for (const GroupMember& member : group) names.push_back(member.name);
  }
  return groups;
}

/// Leaves in `rows` what a `Completer` takes.
void turn_into_history(Job& job, InputRows& rows, const std::string& column) {
  EdgeList& edges = rows.data.edges;
  if (!column.empty()) {
    edges = load_groups(job, rows, column).rows;
    for (VertexId& member : edges.target) member = without_role(member);
    rows.kind = GraphKind::bipartite;
    rows.data.facts.remarks.push_back("each edge joins a group in " + column + " to a member");
  } else if (rows.kind != GraphKind::bipartite) {
    rows.kind = GraphKind::undirected;
    if (!edges.weighted) weigh_by_counts(rows);
  } else {
    require_input(!edges.weighted, "--weight: a member is in a group or not; drop it");
  }
}

/// Each row of an undirected graph is a group of two.
Buffer<links::Membership> later_memberships(const EdgeList& later, GraphKind kind) {
  if (kind == GraphKind::bipartite) return memberships_of(later);
  Buffer<links::Membership> memberships;
  for (std::size_t row = 0; row < later.size(); ++row) {
    const links::Pair link = links::Pair{later.source[row], later.target[row]}.ascending();
    const VertexId group = mix_bits(mix_bits(link.source) + link.target);
    memberships.insert(memberships.end(), {{group, link.source}, {group, link.target}});
  }
  return memberships;
}

/// Collective. The members that the history knows. A file that mostly names others has been misread.
std::vector<std::vector<VertexId>> find_members(const Job& job, const InputRows& rows,
                                                const links::Network& history,
                                                const std::vector<Names>& groups, const std::string& file) {
  Names all;
  for (const Names& group : groups) all.insert(all.end(), group.begin(), group.end());
  const Buffer<VertexId> ids = rows.data.names.find(job.comm, all);
  const VertexId role = links::PairRoles(rows.kind, links::Sides::across).target;
  std::vector<std::uint32_t> known(ids.size());
  for (std::size_t name = 0; name < ids.size(); ++name)
    known[name] = history.find_owned(ids[name] | role) != links::kAbsent ? 1 : 0;
  job.comm.sum_each(known);
  std::vector<std::vector<VertexId>> members;
  std::size_t next = 0;
  for (const Names& group : groups) {
    std::vector<VertexId>& found = members.emplace_back();
    for (std::size_t name = next; name < next + group.size(); ++name) {
      if (known[name] != 0) found.push_back(ids[name]);
    }
    sort_distinct(found);
    next += group.size();
  }
  const auto stranger = std::find(known.begin(), known.end(), 0);
  if (stranger == known.end()) return members;
  const auto strangers = static_cast<std::size_t>(std::count(known.begin(), known.end(), 0));
  const std::string message =
      fmt::format("{}: \"{}\"{} in no earlier group of {}", file.empty() ? "--member" : file,
                  all[static_cast<std::size_t>(stranger - known.begin())],
                  strangers == 1 ? " is" : fmt::format(" and {} more are", strangers - 1), rows.origin);
  require_input(
      strangers <= (file.empty() ? known.size() - 1 : known.size() / 2),
      message + ", which leaves too little to go by; check the spelling, and that only names are listed");
  job.progress.note(printable(message));
  return members;
}

}  // namespace

CompletionResult run_link_completion(Job& job, InputRows rows, const CompletionSettings& settings) {
  const std::vector<Names> asked = groups_asked_for(job, settings);
  const Periods periods = read_periods(job.comm, rows, settings.periods);
  require_input(!asked.empty() || periods.since,
                "links complete needs a group: name its members with --member or --groups, or give --since "
                "to test the method");
  turn_into_history(job, rows, settings.group);
  const EdgeList later = take_later_rows(rows.data.edges, periods);
  const links::SharedNetwork history = take_link_graphs(job, rows, std::nullopt, {}, {}).earlier.network;
  const std::vector<std::vector<VertexId>> groups =
      find_members(job, rows, *history, asked, settings.groups_file);

  CompletionResult result;
  result.groups = asked;
  job.timed("solve", [&] {
    const links::Completer completer(history, settings.method);
    result.candidates = completer.complete(groups, settings.top);
    if (!periods.since) return;
    result.cutoffs = {1, 5, 10, settings.top == 0 ? 10 : settings.top};
    sort_distinct(result.cutoffs);
    result.accuracy = completer.evaluate(later_memberships(later, rows.kind), result.cutoffs, job.seed);
  });
  result.names = std::move(rows.data.names);
  return result;
}

}  // namespace residua
