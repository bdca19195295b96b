#include "pipeline/time/set_tracker.hpp"

#include <algorithm>
#include <map>
#include <tuple>

namespace residua {

void SetTracker::remember(const TrackedSet& found) {
  const std::uint32_t track = found.id - 1;
  if (track >= tracks_.size()) tracks_.resize(found.id);
  for (const VertexId vertex : tracks_[track].vertices) {
    std::vector<std::uint32_t>& holders = tracks_of_[vertex];
    holders.erase(std::find(holders.begin(), holders.end(), track));
  }
  tracks_[track] = {found.set.vertices, found.first_step};
  for (const VertexId vertex : found.set.vertices) tracks_of_[vertex].push_back(track);
}

void SetTracker::identify(std::vector<TrackedSet>& sets, const std::vector<TimeStep>& earlier) {
  for (; steps_seen_ < earlier.size(); ++steps_seen_) {
    for (const TrackedSet& found : earlier[steps_seen_].sets) remember(found);
  }
  // Minus the Jaccard index, the set and the track.
  std::vector<std::tuple<double, std::size_t, std::uint32_t>> matches;
  for (std::size_t set = 0; set < sets.size(); ++set) {
    const std::vector<VertexId>& vertices = sets[set].set.vertices;
    std::map<std::uint32_t, std::size_t> overlaps;
    for (const VertexId vertex : vertices) {
      for (const std::uint32_t track : tracks_of_[vertex]) ++overlaps[track];
    }
    for (const auto& [track, shared] : overlaps) {
      const auto [smaller, larger] = std::minmax({vertices.size(), tracks_[track].vertices.size()});
      if (2 * shared <= smaller || 4 * shared < larger) continue;
      matches.emplace_back(-static_cast<double>(shared) / static_cast<double>(smaller + larger - shared), set,
                           track);
    }
  }
  std::sort(matches.begin(), matches.end());
  std::vector<bool> taken(tracks_.size());
  for (const auto& [distance, set, track] : matches) {
    if (taken[track] || sets[set].id != 0) continue;
    taken[track] = true;
    sets[set].id = track + 1;
    sets[set].first_step = tracks_[track].first_step;
  }
  auto last_id = static_cast<std::uint32_t>(tracks_.size());
  for (TrackedSet& found : sets) {
    if (found.id != 0) continue;
    found.id = ++last_id;
    found.first_step = static_cast<std::uint32_t>(earlier.size());
  }
}

}  // namespace residua
