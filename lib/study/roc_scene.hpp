#pragma once

#include <cstdint>
#include <vector>

#include "model/filter.hpp"
#include "model/noise/corruption_series.hpp"
#include "study/roc_plan.hpp"

namespace residua {

/// The true graph of one trial, which can be seen in several ways.
class Scene {
 public:
  /// Collective. `rows` are timed from 0 exactly if there are `taps`.
  Scene(const Communicator& comm, EdgeList rows, GraphKind kind, Taps taps);

  /// Collective. The graph that a detector gets. Snapshots are seen one by one, and then filtered as the
  /// first window of `detect` is. A mechanism makes the same errors in every view, unless a view repeats it.
  [[nodiscard]] Graph seen(const View& view, const CorruptionOptions& options) const;

 private:
  [[nodiscard]] Graph graph_of(EdgeList rows) const;
  [[nodiscard]] Graph observe(std::uint32_t snapshot, std::vector<SeriesCorruption>& sources,
                              const FusionOptions& fusion) const;

  Communicator comm_;
  GraphKind kind_;
  Taps taps_;
  std::vector<Graph> snapshots_;
};

}  // namespace residua
