#include "links/walks/two_steps.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace residua::links {

TwoSteps::TwoSteps(const Network& network, Buffer<double> factor) : network_(network), relay_(network) {
  number_ends();
  network.halo().extend(factor);
  transpose(factor);
}

void TwoSteps::number_ends() {
  Buffer<std::uint64_t> order;
  order.reserve(network_.owned());
  for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
    if (network_.directed() && network_.find_whole(network_.id(vertex)) != vertex) continue;
    order.push_back(pack_entry(~network_.whole_degree(vertex), vertex));
  }
  hwy::Sorter()(order.data(), order.size(), hwy::SortAscending());
  end_of_.resize(network_.owned());
  vertices_.resize(order.size());
  for (LocalId end = 0; end < order.size(); ++end) {
    const LocalId vertex = vertices_[end] = static_cast<LocalId>(order[end]);
    end_of_[vertex] = end;
    if (!network_.directed()) continue;
    const LocalId twin = network_.twin(vertex);
    if (twin != kAbsent) end_of_[twin] = end;
    roles_.push_back(is_target(network_.id(vertex)) ? std::array{twin, vertex} : std::array{vertex, twin});
  }
}

// Filled from the last end down, each slice's `first` moves from its end to its start.
void TwoSteps::transpose(const Buffer<double>& factor) {
  const Adjacency& adjacency = network_.adjacency();
  slices_.assign(factor.size() + 2, Slice{0, 0});
  for (const LocalId column : adjacency.columns) ++slices_[column].first;
  for (std::size_t vertex = 1; vertex < slices_.size(); ++vertex)
    slices_[vertex].first += slices_[vertex - 1].first;
  for (std::size_t vertex = 0; vertex < factor.size(); ++vertex) slices_[vertex].factor = factor[vertex];
  entry_ends_.resize(adjacency.columns.size());
  weights_.resize(adjacency.weights.size());
  for (LocalId end = ends(); end-- > 0;) {
    // Everything is scattered, so it is asked for ahead, in stages.
    const auto later = [&](LocalId by) { return vertices_[end - std::min(end, by)]; };
    __builtin_prefetch(&adjacency.offsets[later(16)]);
    __builtin_prefetch(adjacency.row(later(8)).data());
    for (const LocalId column : adjacency.row(later(4))) __builtin_prefetch(&slices_[column]);
    for (const LocalId column : adjacency.row(later(2)))
      __builtin_prefetch(entry_ends_.data() + slices_[column].first - 1);
    for (const LocalId vertex : {vertices_[end], network_.twin(vertices_[end])}) {
      if (vertex == kAbsent) continue;
      for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
        const std::uint64_t place = --slices_[adjacency.columns[entry]].first;
        entry_ends_[place] = end;
        if (!weights_.empty()) weights_[place] = adjacency.weights[entry];
      }
    }
  }
}

void TwoSteps::post_neighbours(VertexId start, const Step& links, std::uint32_t query, LocalId hub_ends) {
  for_each_end(links, [&](LocalId end, double weight) {
    if (end >= hub_ends) relay_.post(in_role_of(start, end), query, weight);
  });
}

std::vector<Share> TwoSteps::follow(Span<const VertexId> starts, LocalId hub_ends, Buffer<Step>& steps,
                                    Buffer<LocalId>* inner) {
  steps.resize(starts.size());
  for (std::size_t start = 0; start < starts.size(); ++start) steps[start] = step_from(starts[start], 1);
  for (std::uint32_t start = 0; start < starts.size(); ++start) {
    prefetch_after(steps, start);
    post_neighbours(starts[start], steps[start], start, hub_ends);
  }
  const Span<const Relay::Entry> entries = relay_.deliver();
  steps.resize(entries.size());
  if (inner != nullptr) inner->resize(entries.size());
  return group_by_query(entries, starts.size(), [&](std::size_t index, std::uint64_t place) {
    constexpr std::size_t kLookAhead = 24;
    __builtin_prefetch(&slices_[entries[std::min(index + kLookAhead, entries.size() - 1)].vertex]);
    steps[place] = step_at(entries[index].vertex, entries[index].value);
    if (inner != nullptr) (*inner)[place] = entries[index].vertex;
  });
}

std::vector<TwoSteps::Arrival> TwoSteps::follow_own(Buffer<Query> starts, LocalId hub_ends,
                                                    Buffer<Step>& steps) {
  constexpr LocalId kNoStep = kAbsent;
  for (const Query& start : deliver(network_.comm(), std::move(starts)))
    relay_.post(network_.find_owned(start.source), start.query, start.goes_on ? 1 : 0);
  const Span<const Relay::Entry> heard = relay_.deliver();
  Buffer<std::uint64_t> order;  // The query, and the entry that makes a step of it.
  steps.resize(heard.size());
  for (std::size_t index = 0; index < heard.size(); ++index) {
    steps[index] = heard[index].value > 0 ? step_at(heard[index].vertex, 1) : Step{0, 0, 0};
    order.push_back(pack_entry(heard[index].query, kNoStep));
  }
  for (std::size_t index = 0; index < heard.size(); ++index) {
    prefetch_after(steps, index);
    post_neighbours(network_.id(heard[index].vertex), steps[index], heard[index].query, hub_ends);
  }
  const Span<const Relay::Entry> entries = relay_.deliver();
  for (LocalId index = 0; index < narrow<LocalId>(entries.size()); ++index)
    order.push_back(pack_entry(entries[index].query, index));
  hwy::Sorter()(order.data(), order.size(), hwy::SortAscending());

  std::vector<Arrival> arrivals;
  steps.resize(entries.size());
  std::uint64_t count = 0;
  for (std::size_t place = 0; place < order.size(); ++place) {
    constexpr std::size_t kLookAhead = 24;
    const auto later = static_cast<LocalId>(order[std::min(place + kLookAhead, order.size() - 1)]);
    if (later != kNoStep) __builtin_prefetch(&slices_[entries[later].vertex]);
    const auto query = static_cast<std::uint32_t>(order[place] >> 32);
    if (arrivals.empty() || arrivals.back().query != query) arrivals.push_back({query, {count, count}});
    const auto index = static_cast<LocalId>(order[place]);
    if (index == kNoStep) continue;
    steps[count] = step_at(entries[index].vertex, entries[index].value);
    arrivals.back().steps.last = ++count;
  }
  return arrivals;
}

void TwoSteps::follow_posted(Buffer<Step>& steps) {
  const Span<const Relay::Entry> entries = relay_.deliver();
  steps.resize(entries.size());
  for (std::size_t index = 0; index < steps.size(); ++index)
    steps[index] = step_at(entries[index].vertex, entries[index].value);
}

}  // namespace residua::links
