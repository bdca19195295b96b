#include "links/two_steps.hpp"

#include <hwy/contrib/sort/vqsort.h>

namespace residua::links {

TwoSteps::TwoSteps(const Network& network, Buffer<double> factor, std::uint64_t seed) : network_(network) {
  number_ends(seed);
  network.halo().extend(factor);
  transpose(factor);
}

void TwoSteps::number_ends(std::uint64_t seed) {
  constexpr std::uint64_t kLargestDegree = (1U << 28) - 1;
  const RandomKey key(seed, "ends of sampled walks");
  sample_sizes_.assign(kDeepestLevel + 1, 0);
  Buffer<std::uint64_t> order;
  order.reserve(network_.owned());
  for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
    const VertexId id = network_.id(vertex);
    if (network_.directed() && network_.find_whole(id) != vertex) continue;
    const auto zeros = static_cast<unsigned>(__builtin_clzll(key.stream(network_.whole(id))() | 1));
    const unsigned level = std::min(zeros / 2, kDeepestLevel);
    for (unsigned each = 0; each <= level; ++each) ++sample_sizes_[each];
    const std::uint64_t degree = std::min<std::uint64_t>(network_.whole_degree(vertex), kLargestDegree);
    order.push_back(std::uint64_t{kDeepestLevel - level} << 60 | (kLargestDegree - degree) << 32 | vertex);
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

void TwoSteps::follow(RowCopies& rows, Buffer<Step>& steps) {
  if (network_.directed()) {
    for (VertexId& id : rows.ids) id = network_.onward(id);
  }
  network_.finder().find_all(rows.ids, found_);
  steps.resize(found_.size());
  for (std::size_t entry = 0; entry < steps.size(); ++entry)
    steps[entry] = step_at(found_[entry], rows.weight(entry));
}

}  // namespace residua::links
