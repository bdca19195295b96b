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
    if (const LocalId twin = network_.twin(vertex); twin != kAbsent) end_of_[twin] = end;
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

std::vector<Share> TwoSteps::follow(Span<const VertexId> starts, LocalId hub_ends, Buffer<Step>& steps,
                                    Buffer<LocalId>* inner) {
  steps.resize(starts.size());
  for (std::size_t start = 0; start < starts.size(); ++start) steps[start] = step_from(starts[start], 1);
  for (std::uint32_t start = 0; start < starts.size(); ++start) {
    prefetch_after(steps, start);
    for_each_end(steps[start], [&](LocalId end, double weight) {
      if (end >= hub_ends) relay_.post(in_role_of(starts[start], end), start, weight);
    });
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

void TwoSteps::follow_posted(Buffer<Step>& steps) {
  const Span<const Relay::Entry> entries = relay_.deliver();
  steps.resize(entries.size());
  for (std::size_t index = 0; index < steps.size(); ++index)
    steps[index] = step_at(entries[index].vertex, entries[index].value);
}

}  // namespace residua::links
