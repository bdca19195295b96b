#pragma once

#include <algorithm>
#include <cstdint>

#include "model/noise/corruption.hpp"

namespace residua {

/// Corrupts the snapshots of one graph in turn. A small one cannot hold the error asked for, so each makes up
/// for what those before it rounded away.
class SeriesCorruption {
 public:
  explicit SeriesCorruption(const CorruptionOptions& options) : options_(options) {}

  /// Collective.
  Observation corrupt(const Graph& graph, std::uint32_t snapshot) {
    CorruptionOptions options = options_;
    options.snapshot = snapshot;
    if (totals_.true_edges > 0 && graph.counts.edges > 0) {
      const double owed = (options.error - totals_.error()) * static_cast<double>(totals_.true_edges);
      options.error = std::clamp(options.error + owed / static_cast<double>(graph.counts.edges), 0.0, 1.0);
    }
    Observation observation = corrupt_graph(graph, options);
    totals_.true_edges += observation.counts.true_edges;
    totals_.missing += observation.counts.missing;
    totals_.spurious += observation.counts.spurious;
    return observation;
  }

  [[nodiscard]] const ErrorCounts& totals() const { return totals_; }

 private:
  CorruptionOptions options_;
  ErrorCounts totals_;
};

}  // namespace residua
