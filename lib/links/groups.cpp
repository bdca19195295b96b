#include "links/groups.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "links/queries.hpp"
#include "links/standing.hpp"

namespace residua::links {
namespace {

constexpr std::size_t kGroupsPerRound = 256;

/// Collective. Calls `visit(group, members)` on the home of each group, with its distinct members ascending.
template <class Visit>
void for_each_group(const Communicator& comm, Buffer<Membership> memberships, const Visit& visit) {
  memberships = deliver(comm, std::move(memberships));
  sort_distinct(memberships);
  agree(comm, [&] {
    for (std::size_t next = 0; next < memberships.size();) {
      const VertexId group = memberships[next].source;
      std::vector<VertexId> members;
      for (; next < memberships.size() && memberships[next].source == group; ++next)
        members.push_back(memberships[next].member);
      visit(group, members);
    }
  });
}

bool contains(const std::vector<VertexId>& members, VertexId id) {
  return std::find(members.begin(), members.end(), id) != members.end();
}

/// A later group without one of its members.
struct Trial {
  VertexId hidden;
  std::vector<VertexId> known;
};

/// Collective. Every rank's trials from `first` to `last`.
std::vector<Trial> share_trials(const Communicator& comm, const std::vector<Trial>& trials, std::size_t first,
                                std::size_t last) {
  std::vector<std::uint64_t> words;
  for (std::size_t trial = first; trial < last; ++trial) {
    words.insert(words.end(), {trials[trial].hidden, trials[trial].known.size()});
    words.insert(words.end(), trials[trial].known.begin(), trials[trial].known.end());
  }
  words = comm.gather_all(words);
  std::vector<Trial> all;
  for (const std::uint64_t* word = words.data(); word < words.data() + words.size(); word += 2 + word[1]) {
    all.push_back({word[0], {word + 2, word + 2 + word[1]}});
  }
  return all;
}

}  // namespace

Buffer<GroupLink> links_of_groups(const Network& network, Buffer<Membership> memberships) {
  const bool has_roles = network.graph().kind != GraphKind::undirected;
  Pairs pairs;
  Buffer<VertexId> groups;
  for_each_group(network.comm(), std::move(memberships), [&](VertexId group, std::vector<VertexId>& members) {
    const auto sources = static_cast<std::size_t>(
        std::stable_partition(members.begin(), members.end(), std::not_fn(is_target)) - members.begin());
    if ((has_roles ? sources * (members.size() - sources) : sources * (sources - 1) / 2) > kMostGroupPairs) {
      throw InputError(
          fmt::format("--group: a group has {} members, who make more than the limit of {} pairs; name a "
                      "column with smaller groups",
                      members.size(), kMostGroupPairs));
    }
    for (std::size_t source = 0; source < sources; ++source) {
      for (std::size_t target = has_roles ? sources : source + 1; target < members.size(); ++target) {
        pairs.push_back({members[source], members[target]});
      }
    }
    groups.resize(pairs.size(), group);
  });
  const Buffer<double> weights = link_weights(network, pairs);
  Buffer<GroupLink> links;
  for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
    if (weights[pair] > 0) links.push_back({groups[pair], pairs[pair]});
  }
  return links;
}

Completer::Completer(SharedNetwork history, Completion method)
    : history_(std::move(history)),
      method_(method),
      role_(history_->graph().kind == GraphKind::undirected ? 0 : kTargetBit) {
  for (LocalId vertex = 0; method == Completion::popularity && vertex < history_->owned(); ++vertex) {
    const VertexId id = history_->id(vertex);
    if ((id & kTargetBit) != role_ || history_->degree(vertex) == 0) continue;
    popular_.push_back({{0, without_role(id)}, {settled(history_->strength(vertex)), 0}});
  }
  std::sort(popular_.begin(), popular_.end());
}

Buffer<Prediction> Completer::popular_candidates(Groups groups, std::size_t top) const {
  Buffer<Prediction> found;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    std::size_t listed = 0;
    for (const Prediction& each : popular_) {
      if (top > 0 && listed >= top && each.score.value < found.back().score.value) break;
      if (contains(groups[group], each.pair.target)) continue;
      found.push_back({{group, each.pair.target}, each.score});
      ++listed;
    }
  }
  return found;
}

Buffer<Prediction> Completer::candidates(Groups groups, std::size_t top) const {
  if (method_ == Completion::popularity) return popular_candidates(groups, top);
  Buffer<Amount> amounts;
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (const VertexId member : groups[group]) amounts.push_back({member | role_, group, 1});
  }
  for (int step = 0; step < (role_ == 0 ? 1 : 2); ++step) {
    amounts = add_up(history_->comm(), pass_to_neighbours(*history_, amounts, true));
  }
  Buffer<Prediction> found;
  for (const Amount& amount : amounts) {
    const VertexId id = without_role(amount.source);
    if (!contains(groups[amount.query], id))
      found.push_back({{amount.query, id}, {settled(amount.value), 0}});
  }
  std::sort(found.begin(), found.end(), BySource());
  return found;
}

Buffer<Prediction> Completer::complete(const std::vector<std::vector<VertexId>>& groups,
                                       std::size_t top) const {
  Buffer<Prediction> best;
  for (std::size_t first = 0; first < groups.size(); first += kGroupsPerRound) {
    const Groups some(groups.data() + first, std::min(kGroupsPerRound, groups.size() - first));
    Buffer<Prediction> found = first_of_each_source(candidates(some, top), top);
    for (Prediction& each : found) each.pair.source += first;
    if (top > 0) found = best_of_each_source(history_->comm(), found, top);
    best.insert(best.end(), found.begin(), found.end());
  }
  return best;
}

Completer::Accuracy Completer::evaluate(Buffer<Membership> later, const std::vector<std::size_t>& cutoffs,
                                        std::uint64_t seed) const {
  const Communicator& comm = history_->comm();
  std::vector<Trial> trials;
  for_each_group(comm, std::move(later), [&](VertexId group, std::vector<VertexId>& members) {
    if (members.size() < 2) return;
    std::swap(members[RandomKey(seed, "hidden member").stream(group).below(members.size())], members.back());
    trials.push_back({members.back(), {members.begin(), members.end() - 1}});
  });
  Accuracy accuracy{comm.sum<std::uint64_t>(trials.size()), std::vector<double>(cutoffs.size())};
  const auto run = [&](std::size_t first, std::size_t last) {
    const std::vector<Trial> all = share_trials(comm, trials, first, last);
    std::vector<std::vector<VertexId>> groups;
    for (const Trial& trial : all) groups.push_back(trial.known);
    const Buffer<Prediction> found = candidates(groups, *std::max_element(cutoffs.begin(), cutoffs.end()));
    std::vector<double> hidden(all.size());
    for (const auto& [pair, score] : found)
      hidden[pair.source] += pair.target == all[pair.source].hidden ? score.value : 0;
    comm.sum_each(hidden);
    std::vector<double> above(all.size());
    std::vector<double> tied(all.size());
    for (const auto& [pair, score] : found) {
      above[pair.source] += score.value > hidden[pair.source] ? 1 : 0;
      tied[pair.source] += score.value == hidden[pair.source] ? 1 : 0;
    }
    comm.sum_each(above);
    comm.sum_each(tied);
    for (std::size_t trial = 0; trial < all.size(); ++trial) {
      for (std::size_t cutoff = 0; hidden[trial] > 0 && cutoff < cutoffs.size(); ++cutoff) {
        accuracy.hit_rates[cutoff] +=
            chance_in_top(static_cast<double>(cutoffs[cutoff]), above[trial], tied[trial]);
      }
    }
  };
  for_each_run(
      comm, trials.size(), kGroupsPerRound, [&](std::size_t) { return comm.size(); }, run);
  for (double& rate : accuracy.hit_rates)
    rate = settled(rate / static_cast<double>(std::max<std::uint64_t>(accuracy.groups, 1)));
  return accuracy;
}

}  // namespace residua::links
