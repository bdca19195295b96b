#include "links/walks/upward_links.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

namespace residua::links {
namespace {

/// Collective. By local id.
Buffer<Rung> rungs_of(const Network& network) {
  Buffer<Rung> rungs(network.owned());
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex)
    rungs[vertex] = {network.id(vertex), network.degree(vertex)};
  network.halo().extend(rungs);
  return rungs;
}

/// By local id.
Buffer<LocalId> keys_of(const Network& network, const TwoSteps& walks, const Buffer<Rung>& rungs) {
  Buffer<LocalId> keys(rungs.size());
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) keys[vertex] = walks.end_of(vertex);
  Buffer<std::uint64_t> ghosts;
  for (LocalId ghost = network.owned(); ghost < rungs.size(); ++ghost)
    ghosts.push_back(pack_entry(~rungs[ghost].degree, ghost));
  hwy::Sorter()(ghosts.data(), ghosts.size(), hwy::SortAscending());
  for (LocalId place = 0; place < ghosts.size(); ++place)
    keys[static_cast<LocalId>(ghosts[place])] = network.owned() + place;
  return keys;
}

std::size_t octave_of(LocalId degree) { return static_cast<std::size_t>(std::ilogb(degree + 1.0)); }

}  // namespace

UpwardLinks::UpwardLinks(const Network& network, const TwoSteps& walks)
    : network_(network), walks_(walks), vertices_(walks.ends()) {
  struct Neighbour : Rung {
    LocalId key;
    double factor;
  };
  const Buffer<Rung> rungs = rungs_of(network);
  keys_ = keys_of(network, walks, rungs);
  Buffer<Neighbour> neighbours(rungs.size());
  for (LocalId vertex = 0; vertex < rungs.size(); ++vertex)
    neighbours[vertex] = {rungs[vertex], keys_[vertex], walks.factor_of(vertex)};
  const Adjacency& adjacency = network.adjacency();
  rows_.offsets.reserve(std::size_t{walks.ends()} + 1);
  rows_.columns.reserve(adjacency.columns.size());
  rows_.weights.reserve(adjacency.weights.size());
  std::vector<std::pair<Neighbour, double>> busier;
  for (LocalId end = 0; end < walks.ends(); ++end) {
    const auto later = [&](LocalId by) {
      return walks.vertex_of(end + std::min(by, walks.ends() - 1 - end));
    };
    __builtin_prefetch(&adjacency.offsets[later(12)]);
    __builtin_prefetch(adjacency.row(later(6)).data());
    for (const LocalId other : adjacency.row(later(2))) __builtin_prefetch(&neighbours[other]);
    const LocalId vertex = later(0);
    const Neighbour own = neighbours[vertex];
    double walks_down = 0;
    double trips_down = 0;
    busier.clear();
    for (std::uint64_t entry = adjacency.offsets[vertex]; entry < adjacency.offsets[vertex + 1]; ++entry) {
      const Neighbour& other = neighbours[adjacency.columns[entry]];
      const double weight = adjacency.weight(entry);
      if (other < own) {
        busier.emplace_back(other, weight);
      } else {
        walks_down += other.degree;
        trips_down += weight * other.factor * weight;
      }
    }
    vertices_[end] = {own, static_cast<float>(walks_down), own.factor, trips_down};
    std::sort(busier.begin(), busier.end(), [](const auto& a, const auto& b) { return a.first < b.first; });
    for (const auto& [other, weight] : busier) {
      rows_.columns.push_back(other.key);
      if (!adjacency.weights.empty()) rows_.weights.push_back(weight);
    }
    rows_.offsets.push_back(rows_.columns.size());
  }
}

Buffer<LocalId> UpwardLinks::keys_in_use() const {
  Buffer<LocalId> keys = keys_;
  if (keys.size() == walks_.ends()) return keys;
  std::vector<bool> named(keys.size());
  for (const LocalId key : rows_.columns) named[key] = true;
  for (LocalId& key : keys) key = key < walks_.ends() || named[key] ? key : kAbsent;
  return keys;
}

std::optional<std::uint64_t> UpwardLinks::entry_of(Pair pair) const {
  const LocalId vertex = network_.find_owned(pair.source);
  const LocalId other = network_.finder()(pair.target);
  if (vertex == kAbsent || other == kAbsent) return std::nullopt;
  const Span<const LocalId> row = rows_.row(keys_[vertex]);
  const LocalId* found = std::find(row.begin(), row.end(), keys_[other]);
  if (found == row.end()) return std::nullopt;
  return static_cast<std::uint64_t>(found - rows_.columns.data());
}

bool UpwardLinks::work_is_within(double steps) const {
  const Communicator& comm = network_.comm();
  const auto links_up = [&](LocalId vertex) { return rows_.length(walks_.end_of(vertex)); };
  Buffer<double> onward = network_.sum_over_neighbours(
      network_.by_owned([&](LocalId vertex) { return 1 + links_up(vertex); }), false);
  double work = 0;
  for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) work += links_up(vertex) * onward[vertex];
  if (comm.sum(work) <= steps) return true;

  // A vertex that is reached in many ways is read once, so no start reads more than the links below it.
  std::vector<double> links_below(octave_of(kAbsent) + 1);
  for (LocalId end = 0; end < walks_.ends(); ++end)
    links_below[octave_of(vertices_[end].degree)] += vertices_[end].degree - rows_.length(end);
  comm.sum_each(links_below);
  std::partial_sum(links_below.begin(), links_below.end(), links_below.begin());
  network_.halo().extend(onward);
  const Buffer<Rung> rungs = rungs_of(network_);
  work = 0;
  for (LocalId vertex = 0; vertex < network_.owned(); ++vertex) {
    double read = 0;
    for (const LocalId other : network_.graph().neighbours(vertex))
      read += rungs[vertex] < rungs[other] ? onward[other] : 0;
    work += std::min(read, links_below[octave_of(rungs[vertex].degree)]);
  }
  return comm.sum(work) <= steps;
}

}  // namespace residua::links
