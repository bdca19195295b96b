#include "model/vertex_lottery.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/exchange.hpp"

namespace residua {
namespace {

/// Tickets are whole numbers, whose sums do not depend on their order. A group's mean vertex has this many.
constexpr double kMeanTickets = 65536;

/// By group and then by the hash that `home_rank` follows, so that the ranks' lists, end to end, are in one
/// order however many ranks there are.
Buffer<LocalId> lottery_order(const Graph& graph, const Expectation& model) {
  Buffer<LocalId> order(graph.owned());
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](LocalId vertex) {
    return std::pair(model.group_of(vertex), mix_bits(without_role(graph.ids[vertex])));
  };
  std::sort(order.begin(), order.end(), [&](LocalId a, LocalId b) { return key(a) < key(b); });
  return order;
}

}  // namespace

VertexLottery::VertexLottery(const Graph& graph, const Expectation& model)
    : comm_(graph.comm), group_starts_(std::size_t{model.groups()} + 1) {
  std::vector<double> sizes(model.groups());
  std::vector<double> masses(model.groups());
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) {
    sizes[model.group_of(vertex)] += 1;
    masses[model.group_of(vertex)] += model.factor[vertex];
    ++group_starts_[model.group_of(vertex) + 1];
  }
  comm_.sum_each(sizes);
  comm_.sum_each(masses);
  std::partial_sum(group_starts_.begin(), group_starts_.end(), group_starts_.begin());

  std::vector<std::uint64_t> totals(model.groups());
  for (const LocalId vertex : lottery_order(graph, model)) {
    const std::uint32_t group = model.group_of(vertex);
    if (model.factor[vertex] > 0) {
      totals[group] += static_cast<std::uint64_t>(
          std::llround(model.factor[vertex] / masses[group] * sizes[group] * kMeanTickets));
    }
    ids_.push_back(graph.ids[vertex]);
    ends_.push_back(totals[group]);
  }
  const std::vector<std::uint64_t> by_rank = comm_.gather_all(totals);
  for (std::size_t group = 0; group < totals.size(); ++group) {
    rank_starts_.push_back(0);
    for (std::size_t cell = group; cell < by_rank.size(); cell += totals.size()) {
      rank_starts_.push_back(rank_starts_.back() + by_rank[cell]);
    }
  }
}

Span<const std::uint64_t> VertexLottery::rank_starts(std::uint64_t group) const {
  const std::size_t length = static_cast<std::size_t>(comm_.size()) + 1;
  return {&rank_starts_[group * length], length};
}

VertexLottery::Ticket VertexLottery::draw(std::uint32_t group, RandomStream& random) const {
  return {group, random.below(*(rank_starts(group).end() - 1))};
}

Buffer<VertexId> VertexLottery::holders(const Buffer<Ticket>& tickets) const {
  const Router router(comm_, tickets.size(), [&](std::size_t item) {
    const Span<const std::uint64_t> starts = rank_starts(tickets[item].group);
    return std::upper_bound(starts.begin(), starts.end(), tickets[item].number) - starts.begin() - 1;
  });
  Buffer<VertexId> found;
  found.reserve(router.received());
  for (const Ticket& ticket : router.send(tickets)) {
    const std::uint64_t number =
        ticket.number - rank_starts(ticket.group)[static_cast<std::size_t>(comm_.rank())];
    const std::uint64_t* end = std::upper_bound(ends_.data() + group_starts_[ticket.group],
                                                ends_.data() + group_starts_[ticket.group + 1], number);
    found.push_back(ids_[static_cast<std::size_t>(end - ends_.data())]);
  }
  return router.reply(found);
}

}  // namespace residua
