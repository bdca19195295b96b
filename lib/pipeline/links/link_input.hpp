#pragma once

#include <optional>
#include <string>

#include "links/groups.hpp"
#include "links/scorer.hpp"
#include "pipeline/time/time_settings.hpp"

namespace residua {

/// Which rows a job on links uses. Times are spelled as the input spells them, or as ISO dates.
struct PeriodSettings {
  std::string since;  ///< Rows from this time on are the later period. Empty for no such period.
  std::string until;  ///< Rows after this time are dropped.
  SnapshotSettings snapshots;
};

/// The same, with the times read.
struct Periods {
  std::optional<double> since;
  double until = links::kInfinity;
};

/// Weighs each link by the number of its rows. Refuses rows that have weights of their own.
void weigh_by_counts(InputRows& rows);

/// Collective. That of the rows' times.
TimeRange time_range(const Communicator& comm, const EdgeList& rows);

/// Collective. Refuses times that cannot be read, or that leave a period without rows.
Periods read_periods(const Communicator& comm, const InputRows& rows, const PeriodSettings& settings);

/// Collective. Drops the rows after both periods, and takes those of the later one out.
EdgeList take_later_rows(EdgeList& rows, const Periods& periods);

/// Collective. The same, but without `since` it sets that so that this share of the rows is later. Without
/// times it takes out that share of the links, as `key` draws them.
EdgeList hold_out_rows(const Communicator& comm, InputRows& rows, Periods& periods, double share,
                       const RandomKey& key);

/// The graph that scores come from, and the one whose links came after it.
struct LinkGraphs {
  links::Evidence earlier;
  links::SharedNetwork later;  ///< Null without a later period.
};

/// What of the rows the scores will need.
struct EvidenceNeeds {
  bool times = false;
  links::Sides sides = links::Sides::across;
};

/// Part of the phase "prepare". Takes the edges out of `rows` as the earlier graph, and notes what was read.
LinkGraphs take_link_graphs(Job& job, InputRows& rows, std::optional<EdgeList> later,
                            const SnapshotSettings& snapshots, EvidenceNeeds needs);

/// The options with the job's seed and display, and with `method` if they name none. Refuses those that do
/// not suit the rows.
links::ScoreOptions options_for(const Job& job, const InputRows& rows, links::ScoreOptions options,
                                std::string_view method);

/// `read_periods`, `take_later_rows` and `take_link_graphs`.
LinkGraphs prepare_link_graphs(Job& job, InputRows& rows, const PeriodSettings& settings,
                               EvidenceNeeds needs);

/// A column of groups in a table of edges, such as the paper that made two people co-authors.
struct GroupRows {
  EdgeList rows;  ///< From a group to each end of its edges, with the edges' times and roles.
  VertexNames names;
};

/// Part of the phase "load". Reads the files of `rows` again for that column.
GroupRows load_groups(Job& job, const InputRows& rows, const std::string& column);

Buffer<links::Membership> memberships_of(const EdgeList& group_rows);

}  // namespace residua
