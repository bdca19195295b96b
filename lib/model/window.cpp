#include "model/window.hpp"

#include <utility>

#include "graph/overlay.hpp"

namespace residua {
namespace {

/// Collective. Unites halves, so that an edge is merged a logarithmic number of times.
Graph unite_all(Span<const Snapshot* const> snapshots) {
  if (snapshots.size() == 1) return snapshots[0]->graph;
  const std::size_t half = snapshots.size() / 2;
  const Graph older = unite_all(snapshots.subspan(0, half));
  return unite(older, unite_all(snapshots.subspan(half, snapshots.size() - half)));
}

}  // namespace

double volume_of(const Graph& graph) {
  double volume = 0;
  for (LocalId vertex = 0; vertex < graph.owned(); ++vertex) volume += graph.strength(vertex);
  return graph.comm.sum(volume);
}

SlidingWindow::SlidingWindow(Taps taps, std::uint32_t past_length)
    : taps_(std::move(taps)), past_length_(past_length) {}

void SlidingWindow::advance_to(std::uint32_t index) {
  newest_ = index;
  while (held_.size() > past_length_ && !spans(held_[past_length_])) held_.pop_front();
}

void SlidingWindow::set_newest(Graph graph) {
  if (!held_.empty() && held_.back().index == newest_) held_.pop_back();
  if (graph.counts.edges == 0) return;
  // Vertices that only loops name would tie a snapshot to more than its edges.
  if (graph.counts.loops + graph.counts.weightless > 0) {
    const Buffer<std::uint8_t> every_entry(graph.adjacency->columns.size(), 1);
    graph = select_edges(graph, every_entry);
  }
  const double volume = volume_of(graph);
  held_.push_back({newest_, std::move(graph), volume});
}

std::vector<const Snapshot*> SlidingWindow::past() const {
  std::vector<const Snapshot*> snapshots;
  for (const Snapshot& snapshot : held_) {
    if (!spans(snapshot)) snapshots.push_back(&snapshot);
  }
  return snapshots;
}

std::vector<const Snapshot*> SlidingWindow::spanned() const {
  std::vector<const Snapshot*> snapshots;
  for (const Snapshot& snapshot : held_) {
    if (spans(snapshot)) snapshots.push_back(&snapshot);
  }
  return snapshots;
}

FilteredWindow filter_window(const SlidingWindow& window) {
  const std::vector<const Snapshot*> snapshots = window.spanned();
  const Graph pattern = unite_all(snapshots);
  if (snapshots.size() == 1 && window.tap(*snapshots[0]) == 1) return {pattern, pattern, 1};

  Buffer<double> sums(pattern.adjacency->columns.size(), 0);
  Buffer<double> filtered(sums.size(), 0);
  double volume = 0;
  double filtered_volume = 0;
  for (const Snapshot* snapshot : snapshots) {
    const double tap = window.tap(*snapshot);
    const Adjacency& layer = *snapshot->graph.adjacency;
    for_each_common_entry(snapshot->graph, pattern, [&](std::uint64_t from, std::uint64_t entry) {
      sums[entry] += layer.weight(from);
      filtered[entry] += tap * layer.weight(from);
    });
    volume += snapshot->volume;
    filtered_volume += tap * snapshot->volume;
  }
  return {reweigh(pattern, std::move(sums)), reweigh(pattern, std::move(filtered)), filtered_volume / volume};
}

void scale_expectation(Expectation& expectation, double factor) {
  Adjacency& coupling = expectation.coupling;
  coupling.weights.resize(coupling.columns.size(), 1);
  for (double& rate : coupling.weights) rate *= factor;
}

}  // namespace residua
