#include "links/walks/relay.hpp"

#include <algorithm>
#include <numeric>

#include "links/queries.hpp"

namespace residua::links {

Relay::Relay(const Network& network) : Relay(network, {}) {}

Relay::Relay(const Network& network, Span<const LocalId> numbers)
    : comm_(network.comm()), outboxes_(static_cast<std::size_t>(comm_.size())), origins_(outboxes_.size()) {
  if (comm_.size() == 1) return;
  struct Ghost {
    VertexId source;
    Copy copy;
  };
  Buffer<Ghost> ghosts;
  const auto number = [&](LocalId vertex) { return numbers.empty() ? vertex : numbers[vertex]; };
  for (LocalId vertex = network.owned(); vertex < network.graph().ids.size(); ++vertex) {
    if (number(vertex) != kAbsent)
      ghosts.push_back({network.id(vertex), {static_cast<std::uint32_t>(comm_.rank()), number(vertex)}});
  }
  ghosts = links::deliver(comm_, std::move(ghosts));
  first_copy_.assign(std::size_t{network.owned()} + 1, 0);
  for (const Ghost& ghost : ghosts) ++first_copy_[number(network.find_owned(ghost.source))];
  std::partial_sum(first_copy_.begin(), first_copy_.end(), first_copy_.begin());
  copies_.resize(ghosts.size());
  for (const Ghost& ghost : ghosts)
    copies_[--first_copy_[number(network.find_owned(ghost.source))]] = ghost.copy;
}

// The vertices are scattered, so their copies are asked for ahead, in two stages.
void Relay::fill_outboxes() {
  constexpr std::uint32_t kLookAhead = 16;
  const auto count = narrow<std::uint32_t>(delivered_.size());
  for (Buffer<std::uint32_t>& origins : origins_) origins.clear();
  for (std::uint32_t index = 0; index < count; ++index) {
    __builtin_prefetch(&first_copy_[delivered_[std::min(index + 2 * kLookAhead, count - 1)].vertex]);
    __builtin_prefetch(copies_.data() +
                       first_copy_[delivered_[std::min(index + kLookAhead, count - 1)].vertex]);
    const Entry& entry = delivered_[index];
    for (std::uint64_t copy = first_copy_[entry.vertex]; copy < first_copy_[entry.vertex + 1]; ++copy) {
      const auto [rank, vertex] = copies_[copy];
      outboxes_[rank].emplace_back(entry).vertex = vertex;
      origins_[rank].push_back(index);
    }
  }
}

Span<const Relay::Entry> Relay::deliver() {
  delivered_.swap(own_);
  own_.clear();
  if (comm_.size() == 1) return delivered_;
  fill_outboxes();
  std::vector<std::uint64_t> counts;
  leaving_.clear();
  for (Buffer<Entry>& outbox : outboxes_) {
    counts.push_back(outbox.size());
    leaving_.insert(leaving_.end(), outbox.begin(), outbox.end());
    outbox.clear();
  }
  const Exchange& exchange = exchange_.emplace(comm_, counts);
  const std::size_t owned = delivered_.size();
  delivered_.resize(owned + exchange.received());
  exchange.forward(leaving_.data(), delivered_.data() + owned);
  return delivered_;
}

void Relay::add_replies(Buffer<double>& values) {
  if (!exchange_) return;
  replies_.resize(exchange_->sent());
  exchange_->backward(values.data() + (delivered_.size() - exchange_->received()), replies_.data());
  const double* reply = replies_.data();
  for (const Buffer<std::uint32_t>& origins : origins_) {
    for (const std::uint32_t origin : origins) values[origin] += *reply++;
  }
}

}  // namespace residua::links
