#include "model/window.hpp"

#include <algorithm>
#include <utility>

#include "graph/totals.hpp"

namespace residua {
namespace {

/// Collective. The sum of the snapshots, each times its factor, on the edges of their union.
template <class Factor>
Graph sum_over(const Graph& pattern, const std::vector<const Snapshot*>& snapshots, const Factor& factor_of) {
  Buffer<double> sums(pattern.adjacency->columns.size(), 0);
  for (const Snapshot* snapshot : snapshots) {
    const double factor = factor_of(*snapshot);
    const Adjacency& layer = *snapshot->graph.adjacency;
    for_each_common_entry(snapshot->graph, pattern, [&](std::uint64_t from, std::uint64_t entry) {
      sums[entry] += factor * layer.weight(from);
    });
  }
  return reweigh(pattern, std::move(sums));
}

/// Collective.
Graph scaled(const Graph& graph, double factor) {
  Buffer<double> weights(graph.adjacency->columns.size());
  for (std::size_t entry = 0; entry < weights.size(); ++entry)
    weights[entry] = factor * graph.adjacency->weight(entry);
  return reweigh(graph, std::move(weights));
}

}  // namespace

SlidingWindow::SlidingWindow(Taps taps, std::uint32_t past_length)
    : taps_(std::move(taps)), past_length_(past_length) {}

void SlidingWindow::advance_to(std::uint32_t index) {
  const std::vector<const Snapshot*> before = spanned();
  newest_ = index;
  for (const Snapshot* snapshot : before) {
    if (overlay_ && !spans(*snapshot)) overlay_->remove(snapshot->graph);
  }
  while (held_.size() > past_length_ && !spans(held_[past_length_])) held_.pop_front();
}

void SlidingWindow::set_newest(Graph graph) {
  if (!held_.empty() && held_.back().index == newest_) {
    if (overlay_) overlay_->remove(held_.back().graph);
    held_.pop_back();
  }
  if (graph.counts.edges == 0) return;
  // Vertices that only loops name would tie a snapshot to more than its edges.
  if (graph.counts.loops + graph.counts.weightless > 0) {
    const Buffer<std::uint8_t> every_entry(graph.adjacency->columns.size(), 1);
    graph = select_edges(graph, every_entry);
  }
  if (overlay_) {
    overlay_->add(graph);
  } else if (taps_.size() > 1) {
    overlay_.emplace(graph);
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
  const Graph& first = snapshots[0]->graph;
  const double tap = window.tap(*snapshots[0]);
  if (snapshots.size() == 1) return {first, tap == 1 ? first : scaled(first, tap), tap};

  Graph sum = window.counted();
  if (first.weighted) sum = sum_over(sum, snapshots, [](const Snapshot& /*snapshot*/) { return 1; });
  const auto tap_of = [&](const Snapshot& snapshot) { return window.tap(snapshot); };
  const bool flat = std::all_of(snapshots.begin(), snapshots.end(),
                                [&](const Snapshot* snapshot) { return tap_of(*snapshot) == tap; });
  Graph filtered = flat ? scaled(sum, tap) : sum_over(sum, snapshots, tap_of);
  double volume = 0;
  double filtered_volume = 0;
  for (const Snapshot* snapshot : snapshots) {
    volume += snapshot->volume;
    filtered_volume += tap_of(*snapshot) * snapshot->volume;
  }
  return {std::move(sum), std::move(filtered), filtered_volume / volume};
}

void scale_expectation(Expectation& expectation, double factor) {
  Adjacency& coupling = expectation.coupling;
  coupling.weights.resize(coupling.columns.size(), 1);
  for (double& rate : coupling.weights) rate *= factor;
}

}  // namespace residua
