#pragma once

#include <limits>
#include <optional>
#include <string>
#include <vector>

#include "graph/vertex_names.hpp"
#include "model/window.hpp"
#include "pipeline/checkpoints/recipe.hpp"
#include "pipeline/spectral_sketch.hpp"
#include "pipeline/time/time_step.hpp"
#include "pipeline/time/warm_start.hpp"

namespace residua {

/// The spectrum that a report shows: that of the step with the best set so far.
struct ShownSpectrum {
  SpectralSketch sketch;
  std::size_t step = 0;
  double log_evidence = std::numeric_limits<double>::lowest();
};

/// All that a run needs in order to go on after its last finished step, or to do that step again.
struct TimeState {
  /// The settings that the results depend on, each as it would be typed. Only a run with the same may go on.
  Recipe recipe;
  SlidingWindow window;
  std::optional<TimeGrid> grid = {};
  double latest = std::numeric_limits<double>::lowest();  ///< The time of the last row taken in.
  std::vector<TimeStep> steps = {};
  WarmStart start = {};
  ShownSpectrum shown = {};
};

/// Collective. Replaces the file in one move. Nothing in it depends on the rank count.
void save_state(const Communicator& comm, const std::string& path, const TimeState& state,
                const VertexNames& names);

/// Collective. Fills a state that has its recipe and an empty window, and adds the names of the saved
/// vertices to `names`. Refuses a file that is damaged, of another format version, or from another recipe.
void load_state(const Communicator& comm, const std::string& path, GraphKind kind, TimeState& state,
                VertexNames& names);

}  // namespace residua
