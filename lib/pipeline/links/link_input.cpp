#include "pipeline/links/link_input.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <functional>

#include "core/error.hpp"
#include "graph/edge_rows.hpp"
#include "io/read_graph.hpp"
#include "links/history.hpp"
#include "links/methods.hpp"
#include "links/standing.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

/// Collective.
double read_bound(const Communicator& comm, const InputRows& rows, const char* flag,
                  const std::string& text) {
  require_input(rows.data.edges.timed,
                fmt::format("{} needs --time, to name the column of time stamps", flag));
  return read_time(comm, rows.data.time_format, flag, text);
}

/// Collective. The rows that make links, with their ages in place of their times.
std::shared_ptr<const EdgeList> aged_rows(const Job& job, const InputRows& rows,
                                          const SnapshotSettings& snapshots) {
  const Timeline timeline = plan_timeline(job.comm, rows, snapshots);
  job.progress.note("ages count " + describe_timeline(timeline, rows.data.time_format, !snapshots.step));
  const EdgeList& edges = rows.data.edges;
  EdgeList aged = select_rows(edges, [&](std::size_t row) {
    return (rows.kind == GraphKind::bipartite || edges.source[row] != edges.target[row]) &&
           (!edges.weighted || edges.weight[row] > 0);
  });
  for (double& time : aged.time) time = timeline.snapshots - 1 - timeline.grid.snapshot_of(time);
  return std::make_shared<const EdgeList>(std::move(aged));
}

/// Collective. The time, after the first, from which on the rows up to `until` are nearest to this share.
double split_time(const Communicator& comm, const InputRows& rows, double share) {
  const Buffer<double>& times = rows.data.edges.time;
  Buffer<std::uint64_t> keys(times.size());
  std::transform(times.begin(), times.end(), keys.begin(), links::exact_order_key);
  const Buffer<links::Standing> places = links::standings(comm, keys);
  const double earlier = (1 - share) * comm.sum(static_cast<double>(times.size()));
  const TimeRange range = time_range(comm, rows.data.edges);
  require_input(
      range.earliest < range.latest,
      rows.origin + ": the rows do not have two different times; drop --time to hold out random links");
  double since = range.latest;
  for (std::size_t row = 0; row < times.size(); ++row) {
    if (places[row].below > 0 && places[row].midrank() >= earlier) since = std::min(since, times[row]);
  }
  return comm.min(since);
}

/// Takes out all the rows of each link with this probability.
EdgeList take_random_links(InputRows& rows, double share, const RandomKey& key) {
  EdgeList& edges = rows.data.edges;
  const links::PairRoles roles(rows.kind, links::Sides::across);
  const auto is_held_out = [&](std::size_t row) {
    const links::Pair link = roles.pair(edges.source[row], edges.target[row]).ascending();
    return key.branch(link.source).stream(link.target).uniform() < share;
  };
  EdgeList later = select_rows(edges, is_held_out);
  edges = select_rows(edges, std::not_fn(is_held_out));
  return later;
}

}  // namespace

void weigh_by_counts(InputRows& rows) {
  EdgeList& edges = rows.data.edges;
  require_input(!edges.weighted,
                "--counts: the rows have weights, which add up already; drop it or --weight");
  edges.weight.assign(edges.size(), 1.0);
  edges.weighted = true;
}

TimeRange time_range(const Communicator& comm, const EdgeList& rows) {
  return time_range(comm, [&](const auto& visit) { visit(rows.time); });
}

Periods read_periods(const Communicator& comm, const InputRows& rows, const PeriodSettings& settings) {
  Periods periods;
  if (!settings.until.empty()) periods.until = read_bound(comm, rows, "--until", settings.until);
  if (!settings.since.empty()) periods.since = read_bound(comm, rows, "--since", settings.since);
  if (settings.since.empty() && settings.until.empty()) return periods;
  const Buffer<double>& times = rows.data.edges.time;
  const TimeRange range = time_range(comm, rows.data.edges);
  if (range.earliest > range.latest) return periods;
  const auto require_rows = [&](bool found, const std::string& cause) {
    const TimeFormat& format = rows.data.time_format;
    require_input(found, fmt::format("{}: {}; give a time between {} and {}", rows.origin, cause,
                                     format.spell(range.earliest), format.spell(range.latest)));
  };
  require_rows(range.earliest <= periods.until, "no row is as old as --until " + settings.until);
  if (!periods.since) return periods;
  require_rows(range.earliest < *periods.since, "no row comes before --since " + settings.since);
  const auto is_later = [&](double time) { return time >= *periods.since && time <= periods.until; };
  require_rows(comm.any(std::any_of(times.begin(), times.end(), is_later)),
               "no row is from --since " + settings.since +
                   (settings.until.empty() ? " on" : " to --until " + settings.until));
  return periods;
}

EdgeList take_later_rows(EdgeList& rows, const Periods& periods) {
  if (!periods.since && periods.until == links::kInfinity) return {};
  const double since = periods.since.value_or(links::kInfinity);
  EdgeList later = select_rows(
      rows, [&](std::size_t row) { return rows.time[row] >= since && rows.time[row] <= periods.until; });
  Buffer<VertexId> declared = std::move(rows.declared);
  rows = select_rows(
      rows, [&](std::size_t row) { return rows.time[row] < since && rows.time[row] <= periods.until; });
  rows.declared = std::move(declared);
  return later;
}

EdgeList hold_out_rows(const Communicator& comm, InputRows& rows, Periods& periods, double share,
                       const RandomKey& key) {
  if (!rows.data.edges.timed) return take_random_links(rows, share, key);
  take_later_rows(rows.data.edges, {std::nullopt, periods.until});
  if (!periods.since) periods.since = split_time(comm, rows, share);
  return take_later_rows(rows.data.edges, periods);
}

LinkGraphs take_link_graphs(Job& job, InputRows& rows, std::optional<EdgeList> later,
                            const SnapshotSettings& snapshots, EvidenceNeeds needs) {
  LinkGraphs graphs;
  if (needs.times)
    graphs.earlier.rows = job.timed("prepare", [&] { return aged_rows(job, rows, snapshots); });
  if (later) {
    graphs.later = job.timed("prepare", [&] {
      return std::make_shared<const links::Network>(build_graph(job.comm, std::move(*later), rows.kind));
    });
    rows.data.facts.remarks.push_back(
        fmt::format("{} more edges, of the later period, are set aside", graphs.later->graph().counts.edges));
  }
  Graph graph = take_graph(job, rows);
  require_edges(graph, rows);
  if (needs.sides != links::Sides::across) graph.kind = GraphKind::bipartite;
  graphs.earlier.network =
      job.timed("prepare", [&] { return std::make_shared<const links::Network>(std::move(graph)); });
  return graphs;
}

links::ScoreOptions options_for(const Job& job, const InputRows& rows, links::ScoreOptions options,
                                std::string_view method) {
  require_ranges(ranges_of(options));
  if (options.method.empty()) options.method = method;
  options.seed = job.seed;
  options.progress = job.progress;
  links::check_options(options, rows.kind, rows.data.edges.timed);
  return options;
}

LinkGraphs prepare_link_graphs(Job& job, InputRows& rows, const PeriodSettings& settings,
                               EvidenceNeeds needs) {
  const Periods periods = read_periods(job.comm, rows, settings);
  std::optional<EdgeList> later = take_later_rows(rows.data.edges, periods);
  if (!periods.since) later.reset();
  return take_link_graphs(job, rows, std::move(later), settings.snapshots, needs);
}

GroupRows load_groups(Job& job, const InputRows& rows, const std::string& column) {
  const GraphFiles& files = rows.files;
  const ReadFacts& facts = rows.data.facts;
  require_input(!files.paths.empty() && !facts.source.empty(),
                rows.origin + ": --group needs a table of edges with a column of groups, and this is none");
  require_input(can_read_again(job.comm, files.paths),
                rows.origin + ": cannot be read a second time for --group; save it to a file first");
  ReadOptions read = files.read;
  read.kind = GraphKind::undirected;
  read.attributes.clear();
  read.weight.clear();
  read.source = column;
  read.listing = Listing::groups;
  const auto read_ends = [&](const std::string& asked, const std::string& found) {
    read.target = asked.empty() ? found : asked;
    return job.timed("load", [&] { return read_graph(job.comm, files.paths, read); });
  };
  GraphData sources = read_ends(files.read.source, facts.source);
  EdgeList targets = read_ends(files.read.target, facts.target).edges;
  for (VertexId& id : targets.target) id |= links::PairRoles(rows.kind, links::Sides::across).target;
  EdgeList& all = sources.edges;
  append_rows(all, targets);
  all.declared.clear();
  return {std::move(all), std::move(sources.names)};
}

Buffer<links::Membership> memberships_of(const EdgeList& group_rows) {
  Buffer<links::Membership> memberships(group_rows.size());
  for (std::size_t row = 0; row < memberships.size(); ++row)
    memberships[row] = {group_rows.source[row], group_rows.target[row]};
  return memberships;
}

}  // namespace residua
