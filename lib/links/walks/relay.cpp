#include "links/walks/relay.hpp"

#include <algorithm>
#include <numeric>

#include "links/queries.hpp"

namespace residua::links {

Relay::Relay(const Network& network)
    : comm_(network.comm()), outboxes_(static_cast<std::size_t>(comm_.size())) {
  if (comm_.size() == 1) return;
  struct Ghost {
    VertexId source;
    Copy copy;
  };
  Buffer<Ghost> ghosts;
  for (LocalId vertex = network.owned(); vertex < network.graph().ids.size(); ++vertex)
    ghosts.push_back({network.id(vertex), {static_cast<std::uint32_t>(comm_.rank()), vertex}});
  ghosts = links::deliver(comm_, std::move(ghosts));
  first_copy_.assign(std::size_t{network.owned()} + 1, 0);
  for (const Ghost& ghost : ghosts) ++first_copy_[network.find_owned(ghost.source)];
  std::partial_sum(first_copy_.begin(), first_copy_.end(), first_copy_.begin());
  copies_.resize(ghosts.size());
  for (const Ghost& ghost : ghosts) copies_[--first_copy_[network.find_owned(ghost.source)]] = ghost.copy;
}

// The vertices are scattered, so their copies are asked for ahead, in two stages.
void Relay::fill_outboxes() {
  constexpr std::size_t kLookAhead = 16;
  const std::size_t count = delivered_.size();
  for (std::size_t index = 0; index < count; ++index) {
    __builtin_prefetch(&first_copy_[delivered_[std::min(index + 2 * kLookAhead, count - 1)].vertex]);
    __builtin_prefetch(copies_.data() +
                       first_copy_[delivered_[std::min(index + kLookAhead, count - 1)].vertex]);
    const Entry& entry = delivered_[index];
    for (std::uint64_t copy = first_copy_[entry.vertex]; copy < first_copy_[entry.vertex + 1]; ++copy) {
      Entry& sent = outboxes_[copies_[copy].rank].emplace_back(entry);
      sent.vertex = copies_[copy].vertex;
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
  const Exchange exchange(comm_, counts);
  const std::size_t owned = delivered_.size();
  delivered_.resize(owned + exchange.received());
  exchange.forward(leaving_.data(), delivered_.data() + owned);
  return delivered_;
}

}  // namespace residua::links
