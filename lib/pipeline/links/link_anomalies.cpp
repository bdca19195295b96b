#include <algorithm>
#include <cmath>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "links/methods.hpp"
#include "links/queries.hpp"
#include "pipeline/links/links.hpp"
#include "pipeline/ranges.hpp"

namespace residua {
namespace {

/// Collective. The links to rank; adds those that are left out as repeats to the result.
links::Pairs links_to_rank(const LinkGraphs& graphs, bool with_repeats, AnomalyResult& result) {
  const links::Network& known = *graphs.earlier.network;
  links::Pairs links = links::links_of((graphs.later ? *graphs.later : known).graph());
  if (!graphs.later || with_repeats) return links;
  const Buffer<double> weights = links::link_weights(known, links);
  links::Pairs fresh = links::select_pairs(links, [&](std::size_t link) { return weights[link] == 0; });
  result.repeats = known.comm().sum<std::uint64_t>(links.size() - fresh.size());
  return fresh;
}

/// Collective. The links of each group's own rows. `ends` has the rows' sources and then their targets. Where
/// split cells keep those from being paired again, a group has the links between its members.
Buffer<links::GroupLink> links_by_group(const links::Network& network, const EdgeList& ends, bool split) {
  const Communicator& comm = network.comm();
  const std::size_t rows = ends.size() / 2;
  const VertexId* groups = ends.source.data();
  if (comm.any(split || !std::equal(groups, groups + rows, groups + rows, groups + ends.size()))) {
    return links::links_of_groups(network, memberships_of(ends));
  }
  Buffer<links::GroupLink> listed(rows);
  for (std::size_t row = 0; row < rows; ++row) {
    const links::Pair link{ends.target[row], ends.target[rows + row]};
    listed[row] = {groups[row], is_target(link.target) ? link : link.ascending()};
  }
  listed = links::deliver(comm, std::move(listed));
  const auto key = [](const links::GroupLink& each) { return std::pair(each.source, each.link); };
  std::sort(listed.begin(), listed.end(), [&](const auto& a, const auto& b) { return key(a) < key(b); });
  links::Pairs pairs;
  for (const links::GroupLink& each : listed) pairs.push_back(each.link);
  const Buffer<double> weights = links::link_weights(network, pairs);
  Buffer<links::GroupLink> distinct;
  for (std::size_t row = 0; row < listed.size(); ++row) {
    if (weights[row] > 0 && (distinct.empty() || key(distinct.back()) != key(listed[row])))
      distinct.push_back(listed[row]);
  }
  return distinct;
}

/// Collective. Puts in place of each group, which all ranks name alike, its least likely link.
void take_weakest_links(links::Scorer& scorer, const links::Network& known,
                        const Buffer<links::GroupLink>& links, links::OwnLink own,
                        std::vector<links::Anomaly>& groups) {
  std::vector<std::size_t> places;
  links::Pairs pairs;
  for (const links::GroupLink& each : links) {
    const auto found = std::find_if(groups.begin(), groups.end(), [&](const links::Anomaly& group) {
      return group.pair.source == each.source;
    });
    if (found == groups.end()) continue;
    places.push_back(static_cast<std::size_t>(found - groups.begin()));
    pairs.push_back(each.link);
  }
  const links::Scores scores = links::score_known_links(scorer, known, pairs, own);
  struct Weakest {
    std::size_t place;
    links::Anomaly link;
  };
  std::vector<Weakest> weakest;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (std::isnan(scores[pair].value)) continue;
    const links::Anomaly link{pairs[pair], scores[pair], 1};
    if (weakest.empty() || weakest.back().place != places[pair]) weakest.push_back({places[pair], link});
    weakest.back().link = std::min(weakest.back().link, link);
  }
  for (const auto& [place, link] : known.comm().gather_all(weakest)) groups[place] = link;
}

/// Collective. `links` is the same on all ranks, and rank 0 gets the result.
std::vector<ExplainedLink> explain_links(const links::Network& known, const VertexNames& names,
                                         const std::vector<links::Anomaly>& links, std::size_t most_paths) {
  std::vector<links::Pair> pairs;
  for (const links::Anomaly& link : links) pairs.push_back(link.pair);
  const std::vector<links::Explanation> explanations = links::explain_pairs(known, pairs, most_paths);
  std::vector<VertexId> ids;
  for (std::size_t link = 0; link < explanations.size(); ++link) {
    ids.insert(ids.end(), {pairs[link].source, pairs[link].target});
    for (const std::vector<VertexId>& path : explanations[link].paths)
      ids.insert(ids.end(), path.begin(), path.end());
  }
  const std::vector<std::string> spelled = names.spell(known.comm(), ids);
  const std::string* next = spelled.data();
  std::vector<ExplainedLink> explained;
  for (std::size_t link = 0; link < explanations.size(); ++link) {
    explained.push_back({"", next[0], next[1], links[link].score, explanations[link].counts, {}});
    next += 2;
    for (const std::vector<VertexId>& path : explanations[link].paths) {
      explained.back().paths.emplace_back(next, next + path.size());
      next += path.size();
    }
  }
  return explained;
}

/// Collective. Returns the largest error on this rank.
double count_and_filter(const links::Scorer& scorer, bool connected, AnomalyResult& result) {
  Buffer<links::Anomaly>& ranked = result.anomalies.ranked;
  const auto is_unrelated = [nothing = scorer.unrelated()](const links::Anomaly& anomaly) {
    return anomaly.score.value == nothing;
  };
  result.unrelated = scorer.comm().sum(
      static_cast<std::uint64_t>(std::count_if(ranked.begin(), ranked.end(), is_unrelated)));
  if (connected) ranked.erase(std::remove_if(ranked.begin(), ranked.end(), is_unrelated), ranked.end());
  result.ranked = scorer.comm().sum<std::uint64_t>(ranked.size());
  result.apart = scorer.comm().sum<std::uint64_t>(result.anomalies.apart.size());
  double error = 0;
  for (const links::Anomaly& anomaly : ranked) error = std::max(error, anomaly.score.error);
  return error;
}

}  // namespace

AnomalyResult run_anomalous_links(Job& job, InputRows rows, const AnomalySettings& settings) {
  require_ranges(ranges_of(settings));
  LinkScoring scoring(job, rows, settings.scores, links::kDefaultLinkMethod, settings.learned,
                      settings.periods);
  const links::ScoreOptions& options = scoring.options();
  require_input(!settings.connected || scoring.model() == nullptr,
                "--connected: a learned model gives every link a probability; drop it or --learned");
  require_input(options.sides == links::Sides::across, "--within: no link lies within one side; drop it");
  AnomalyResult result;
  result.grouped = !settings.group.empty();
  result.connected = settings.connected;
  result.since = settings.periods.since;
  GroupRows groups;
  if (result.grouped) {
    const Periods periods = read_periods(job.comm, rows, settings.periods);
    groups = load_groups(job, rows, settings.group);
    EdgeList later = take_later_rows(groups.rows, periods);
    if (periods.since) groups.rows = std::move(later);
  }
  const LinkGraphs graphs = prepare_link_graphs(job, rows, settings.periods, scoring.needs());
  const links::Network& known = *graphs.earlier.network;
  const links::OwnLink own = graphs.later ? links::OwnLink::kept : links::OwnLink::left_out;

  links::Scorer* scorer = job.timed("solve", [&] { return &scoring.make_scorer(graphs.earlier); });
  Buffer<links::GroupLink> group_links;
  result.anomalies = job.timed("solve", [&] {
    if (!result.grouped)
      return links::rank_links(*scorer, known, links_to_rank(graphs, settings.repeats, result), own);
    group_links =
        links_by_group(graphs.later ? *graphs.later : known, groups.rows, rows.files.read.split != 0);
    return links::rank_groups(*scorer, known, group_links, own);
  });
  const double error = count_and_filter(*scorer, settings.connected, result);
  if (settings.explained > 0) {
    job.timed("solve", [&] {
      std::vector<links::Anomaly> first = first_of_all(job.comm, result.anomalies.ranked, settings.explained);
      std::vector<VertexId> group_ids;
      for (std::size_t place = 0; result.grouped && job.comm.is_root() && place < first.size(); ++place)
        group_ids.push_back(first[place].pair.source);
      if (result.grouped) take_weakest_links(*scorer, known, group_links, own, first);
      result.explained = explain_links(known, rows.data.names, first, settings.paths);
      const std::vector<std::string> spelled = groups.names.spell(job.comm, group_ids);
      for (std::size_t place = 0; place < spelled.size(); ++place)
        result.explained[place].group = spelled[place];
    });
  }
  result.summary = sum_up_scoring(job, rows, graphs.earlier, *scorer, options, error);
  result.names = std::move(result.grouped ? groups.names : rows.data.names);
  return result;
}

}  // namespace residua
