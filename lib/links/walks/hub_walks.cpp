#include "links/walks/hub_walks.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "core/homes.hpp"

namespace residua::links {
namespace {

/// A sum of positive terms, any one of which can be taken out again without losing digits.
struct Terms {
  double largest = 0;
  double rest = 0;

  void add(double term) {
    rest += std::min(term, largest);
    largest = std::max(term, largest);
  }
  [[nodiscard]] double without(double term) const { return term >= largest ? rest : rest - term + largest; }
};

/// A pair is taken from both ends. Each way has the walks that go from the `start` straight to a hub, and on
/// to the `goal`. A walk with a hub next to both ends is found both ways, and counts half in each.
class HubWalks {
 public:
  /// Collective.
  HubWalks(const Network& network, const TwoSteps& walks, Damping damping, const Hubs& hubs, OwnLink own,
           std::size_t length)
      : network_(network),
        walks_(walks),
        damping_(damping),
        own_(own),
        length_(length),
        factors_(damping.factors(network)),
        is_hub_(network.by_owned([&](LocalId vertex) { return walks.end_of(vertex) < hubs.ends ? 1 : 0; })),
        hub_links_(network.sum_over_neighbours(is_hub_, false)) {
    network.halo().extend(factors_);
    network.halo().extend(is_hub_);
    if (own == OwnLink::left_out && damping.by_strength && length == 4) sum_round_trips();
  }

  /// Collective.
  Buffer<HubPart> sum(const Pairs& pairs, Span<const VertexId> hubs) {
    const Communicator& comm = network_.comm();
    // Way 2p is pair p as written, and way 2p + 1 its reverse.
    const auto way = [&](std::size_t index) {
      return index % 2 == 0 ? pairs[index / 2] : pairs[index / 2].reversed();
    };
    Buffer<HubPart> parts(pairs.size(), HubPart{0, 0});
    Buffer<std::size_t> past_hubs;
    {
      const Buffer<double> gains = ask(comm, 2 * pairs.size(), way, [&](Pair pair) {
        return hub_links_[network_.find_owned(pair.source)] > 0 ? gain_at_source(pair).by_hubs : kUndefined;
      });
      for (std::size_t index = 0; index < gains.size(); ++index) {
        if (std::isnan(gains[index])) continue;
        parts[index / 2].gain += gains[index];
        past_hubs.push_back(index);
      }
    }
    const Router router =
        route_home(comm, past_hubs.size(), [&](std::size_t item) { return way(past_hubs[item]).target; });
    list_ways(router.send_each([&](std::size_t item) { return way(past_hubs[item]); }));
    Buffer<double> sums(ways_.size(), 0.0);
    for (const VertexId hub : hubs) {
      add_hub(hub, sums);
      if (network_.directed()) add_hub(network_.onward(hub), sums);
    }
    sums = router.reply(sums);
    for (std::size_t item = 0; item < sums.size(); ++item) parts[past_hubs[item] / 2].sum += sums[item];
    return parts;
  }

 private:
  struct Way {
    LocalId start;  ///< A local id, or beyond those a place among the strangers.
    LocalId goal;
    double left_out;  ///< The weight of their link, or 0 if it stays.
    double gain;      ///< At the goal.
  };

  /// Of walks from a vertex to a neighbour and back.
  struct RoundTrips {
    double all = 0;
    double by_hubs = 0;
  };

  [[nodiscard]] RoundTrips round_trip(LocalId vertex, std::uint64_t entry) const {
    const LocalId other = network_.adjacency().columns[entry];
    const double out = network_.adjacency().weight(entry);
    const double back =
        network_.directed()
            ? network_.weight_of({network_.onward(network_.id(vertex)), network_.onward(network_.id(other))})
            : out;
    const double value = out * factors_[other] * back;
    return {value, value * is_hub_[other]};
  }

  void sum_round_trips() {
    const Adjacency& adjacency = network_.adjacency();
    round_trips_.resize(network_.owned());
    for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
      for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
        const RoundTrips trip = round_trip(vertex, entry);
        round_trips_[vertex].all += trip.all;
        round_trips_[vertex].by_hubs += trip.by_hubs;
      }
    }
  }

  /// The other round trips of the pair's owned source, times the rise of its factor without the pair's link.
  [[nodiscard]] RoundTrips gain_at_source(Pair pair) const {
    const std::optional<std::uint64_t> entry = round_trips_.empty() ? std::nullopt : network_.entry_of(pair);
    if (!entry) return {};
    const LocalId vertex = network_.find_owned(pair.source);
    const double strength = network_.whole_strength(vertex) - network_.adjacency().weight(*entry);
    const double rise = std::max(0.0, damping_.at(strength) - factors_[vertex]);
    const RoundTrips own = round_trip(vertex, *entry);
    return {rise * std::max(0.0, round_trips_[vertex].all - own.all),
            rise * std::max(0.0, round_trips_[vertex].by_hubs - own.by_hubs)};
  }

  /// Collective. This rank owns the pairs' targets.
  void list_ways(const Pairs& pairs) {
    Buffer<VertexId> strangers;
    ways_.reserve(pairs.size());
    for (const Pair pair : pairs) {
      LocalId start = network_.finder()(pair.source);
      if (start == kAbsent) {
        start = narrow<LocalId>(factors_.size() + strangers.size());
        strangers.push_back(pair.source);
      }
      ways_.push_back({start, network_.find_owned(pair.target),
                       own_ == OwnLink::left_out ? network_.weight_of(pair.reversed()) : 0,
                       gain_at_source(pair.reversed()).all});
    }
    const Communicator& comm = network_.comm();
    strangers_.emplace(comm, strangers.size(),
                       [&](std::size_t item) { return home_rank(strangers[item], comm.size()); });
    network_.finder().find_all(strangers_->send(strangers), asked_for_);
  }

  /// Collective. By `Way::start`, the step into a hub that walks leave in this role.
  [[nodiscard]] Buffer<double> steps_into(VertexId hub) const {
    Buffer<double> values(network_.owned(), 0.0);
    const TwoSteps::Step back = walks_.step_from(network_.onward(hub), 1);
    walks_.for_each_end(
        back, [&](LocalId end, double weight) { values[walks_.in_role_of(hub, end)] = weight * back.value; });
    Buffer<double> replies(asked_for_.size());
    for (std::size_t item = 0; item < replies.size(); ++item) replies[item] = values[asked_for_[item]];
    replies = strangers_->reply(replies);
    network_.halo().extend(values);
    values.insert(values.end(), replies.begin(), replies.end());
    return values;
  }

  /// Collective. By local id, the walks from a hub that have one step left when they leave that vertex.
  /// `first` has the hub's links by end.
  [[nodiscard]] Buffer<double> before_last_step(const Buffer<double>& first) const {
    Buffer<double> values = network_.by_owned(
        [&](LocalId vertex) { return length_ < 3 ? 0 : factors_[vertex] * first[walks_.end_of(vertex)]; });
    const Buffer<double> second =
        length_ == 4 ? network_.sum_over_neighbours(values, true) : Buffer<double>();
    for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
      const LocalId arrival = second.empty() ? kAbsent : network_.onward_vertex(vertex);
      if (arrival != kAbsent) values[vertex] += factors_[vertex] * second[arrival];
      if (is_hub_[vertex] != 0) values[vertex] /= 2;
    }
    network_.halo().extend(values);
    return values;
  }

  /// Collective. A walk can use the link that is left out only as its first step or its last.
  void add_hub(VertexId hub, Buffer<double>& sums) const {
    const Buffer<double> into = steps_into(hub);
    Buffer<double> first(walks_.ends(), 0.0);
    walks_.for_each_end(walks_.step_from(hub, 1), [&](LocalId end, double weight) { first[end] = weight; });
    const Buffer<double> before = before_last_step(first);
    const Adjacency& adjacency = network_.adjacency();
    std::vector<Terms> arriving(network_.owned());
    for (LocalId vertex = 0; length_ >= 3 && vertex < network_.owned(); ++vertex) {
      Terms terms;
      for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry)
        terms.add(adjacency.weight(entry) * before[adjacency.columns[entry]]);
      arriving[vertex] = terms;
    }
    const LocalId hub_as_goal = network_.find_owned(network_.onward(hub));
    for (std::size_t index = 0; index < ways_.size(); ++index) {
      const auto [start, goal, left_out, gain] = ways_[index];
      if (into[start] == 0 || (left_out > 0 && goal == hub_as_goal)) continue;
      const double longer = arriving[goal].without(left_out > 0 ? left_out * before[start] : 0);
      sums[index] += into[start] * ((0.5 + gain) * first[walks_.end_of(goal)] + longer);
    }
  }

  const Network& network_;
  const TwoSteps& walks_;
  Damping damping_;
  OwnLink own_;
  std::size_t length_;
  Buffer<double> factors_;               ///< By local id.
  Buffer<double> is_hub_;                ///< By local id: 1 or 0.
  Buffer<double> hub_links_;             ///< By owned vertex.
  std::vector<RoundTrips> round_trips_;  ///< By owned vertex; none where no factor changes.
  Buffer<Way> ways_;                     ///< Those whose goal is here and whose start is next to a hub.
  std::optional<Router> strangers_;      ///< To the owners of the starts that have no local id here.
  Buffer<LocalId> asked_for_;            ///< The owned vertices that are such starts elsewhere.
};

}  // namespace

Buffer<HubPart> sum_hub_walks(const Network& network, const TwoSteps& walks, Damping damping,
                              const Hubs& hubs, const Pairs& pairs, OwnLink own, std::size_t length) {
  return HubWalks(network, walks, damping, hubs, own, length).sum(pairs, hubs.ids);
}

}  // namespace residua::links
