#include "links/walks/search.hpp"

#include <algorithm>

#include "graph/vertex_names.hpp"

namespace residua::links {
namespace {

constexpr std::uint64_t lane_bit(std::size_t lane) { return std::uint64_t{1} << lane; }

}  // namespace

void Search::record(std::uint64_t level, const Words& reached) {
  if (level >> distance_bits_.size() != 0) distance_bits_.emplace_back(network_.owned(), 0);
  const auto add = [&](Words& words) {
    for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) words[vertex] |= reached[vertex];
  };
  add(seen_);
  for (std::size_t bit = 0; bit < distance_bits_.size(); ++bit) {
    if ((level >> bit & 1) != 0) add(distance_bits_[bit]);
  }
}

void Search::run(Span<const Pair> starts) {
  const LocalId owned = network_.owned();
  const std::uint64_t all_lanes = starts.size() == kLanes ? ~std::uint64_t{0} : lane_bit(starts.size()) - 1;
  seen_.assign(owned, 0);
  distance_bits_.clear();
  Words front(owned, 0);
  for (std::size_t lane = 0; lane < starts.size(); ++lane) {
    const LocalId source = network_.find_owned(starts[lane].source);
    for (const LocalId vertex : {source, network_.twin(source)}) {
      if (vertex != kAbsent) front[vertex] |= lane_bit(lane);
    }
  }
  const auto is_empty = [](std::uint64_t word) { return word == 0; };
  Words next;
  for (std::uint64_t level = 0; network_.comm().any(!std::all_of(front.begin(), front.end(), is_empty));
       ++level) {
    record(level, front);
    network_.halo().extend(front);
    next.assign(owned, 0);
    for (LocalId vertex = 0; vertex < owned; ++vertex) {
      if (seen_[vertex] == all_lanes || (network_.directed() && !is_target(network_.id(vertex)))) continue;
      std::uint64_t word = 0;
      for (const LocalId neighbour : network_.graph().neighbours(vertex)) word |= front[neighbour];
      next[vertex] = word & ~seen_[vertex];
    }
    // A shortest path could use the link that is left out only as its first.
    for (std::size_t lane = 0; level == 0 && lane < starts.size(); ++lane) {
      if (const LocalId partner = network_.find_owned(starts[lane].target); partner != kAbsent)
        next[partner] &= ~lane_bit(lane);
    }
    for (LocalId vertex = 0; network_.directed() && vertex < owned; ++vertex) {
      const LocalId twin = next[vertex] != 0 ? network_.twin(vertex) : kAbsent;
      if (twin != kAbsent) next[twin] = next[vertex];
    }
    front.swap(next);
  }
}

std::optional<std::uint64_t> Search::distance(std::size_t lane, LocalId vertex) const {
  if ((seen_[vertex] & lane_bit(lane)) == 0) return std::nullopt;
  std::uint64_t level = 0;
  for (std::size_t bit = 0; bit < distance_bits_.size(); ++bit)
    level |= (distance_bits_[bit][vertex] >> lane & 1) << bit;
  return level;
}

VertexId Search::step_back(std::size_t lane, VertexId id) const {
  const LocalId vertex = network_.find_owned(id);
  const std::uint64_t level = vertex == kAbsent ? 0 : distance(lane, vertex).value_or(0);
  VertexId lowest = kNoVertex;
  if (level == 0) return lowest;
  for (const LocalId neighbour : network_.graph().neighbours(vertex)) {
    if (distance(lane, neighbour) == level - 1) lowest = std::min(lowest, network_.id(neighbour));
  }
  return lowest;
}

std::vector<std::vector<VertexId>> Search::shortest_paths(Span<const Pair> starts) {
  run(starts);
  network_.halo().extend(seen_);
  for (Words& words : distance_bits_) network_.halo().extend(words);
  std::vector<std::vector<VertexId>> paths(starts.size());
  for (std::size_t lane = 0; lane < starts.size(); ++lane) {
    std::vector<VertexId>& path = paths[lane];
    for (VertexId at = starts[lane].target;;) {
      path.push_back(at);
      const VertexId before = network_.comm().min(step_back(lane, at));
      if (before == kNoVertex) break;
      at = network_.onward(before);
    }
    if (path.size() == 1) path.clear();
    std::reverse(path.begin(), path.end());
  }
  return paths;
}

}  // namespace residua::links
