#include "study/roc_scene.hpp"

#include <algorithm>

#include "graph/roles.hpp"
#include "model/own_past.hpp"

namespace residua {

Scene::Scene(const Communicator& comm, EdgeList rows, GraphKind kind, Taps taps)
    : comm_(comm), kind_(kind), taps_(std::move(taps)) {
  if (taps_.empty()) {
    snapshots_.push_back(graph_of(std::move(rows)));
    return;
  }
  std::vector<EdgeList> parts(taps_.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    EdgeList& part = parts[static_cast<std::size_t>(rows.time[row])];
    part.source.push_back(rows.source[row]);
    part.target.push_back(rows.target[row]);
    if (rows.weighted) part.weight.push_back(rows.weight[row]);
  }
  for (EdgeList& part : parts) {
    part.weighted = rows.weighted;
    snapshots_.push_back(graph_of(std::move(part)));
  }
}

Graph Scene::graph_of(EdgeList rows) const {
  if (!taps_.empty()) {
    rows.declared.clear();
  } else if (kind_ == GraphKind::directed) {
    declare_both_roles(rows);
  }
  return build_graph(comm_, std::move(rows), kind_);
}

Graph Scene::observe(std::uint32_t snapshot, std::vector<SeriesCorruption>& sources,
                     const FusionOptions& fusion) const {
  if (sources.empty()) return snapshots_[snapshot];
  std::vector<Graph> observations;
  for (SeriesCorruption& source : sources)
    observations.push_back(graph_of(source.corrupt(snapshots_[snapshot], snapshot).edges));
  if (observations.size() == 1) return std::move(observations[0]);
  return graph_of(fuse_graphs(observations, fusion).edges);
}

Graph Scene::seen(const View& view, const CorruptionOptions& options) const {
  std::vector<SeriesCorruption> sources;
  for (auto mechanism = view.mechanisms.begin(); mechanism != view.mechanisms.end(); ++mechanism) {
    CorruptionOptions each = options;
    each.mechanism = *mechanism;
    each.seed += static_cast<std::uint64_t>(std::count(view.mechanisms.begin(), mechanism, *mechanism));
    sources.emplace_back(each);
  }
  if (taps_.empty()) return observe(0, sources, view.fusion);
  SlidingWindow window(taps_, 0);
  for (std::uint32_t snapshot = 0; snapshot < snapshots_.size(); ++snapshot) {
    window.advance_to(snapshot);
    window.set_newest(observe(snapshot, sources, view.fusion));
  }
  return window.spanned().empty() ? graph_of({}) : without_habits(filter_window(window).filtered, window);
}

}  // namespace residua
