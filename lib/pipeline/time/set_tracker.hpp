#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

#include "pipeline/time/time_step.hpp"

namespace residua {

/// Gives sets their identity from step to step. A set takes the id of an earlier one, as that was last seen,
/// if they share more than half of the smaller's members and a quarter of the larger's. The closest pairs are
/// matched first, so of the parts of a split the most alike keeps the id.
class SetTracker {
 public:
  /// Sets `id` and `first_step` for the sets of the step that follows `earlier`, which only grows between
  /// calls.
  void identify(std::vector<TrackedSet>& sets, const std::vector<TimeStep>& earlier);

 private:
  struct Track {
    std::vector<VertexId> vertices;
    std::uint32_t first_step = 0;
  };

  void remember(const TrackedSet& found);

  std::size_t steps_seen_ = 0;
  std::vector<Track> tracks_;                                           ///< By id, less 1.
  std::unordered_map<VertexId, std::vector<std::uint32_t>> tracks_of_;  ///< Those that hold a vertex.
};

}  // namespace residua
