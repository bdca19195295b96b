#include "subgraphs/search/evidence.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "subgraphs/combinatorics.hpp"
#include "subgraphs/search/level_odds.hpp"

namespace residua {

Evidence::Evidence(SearchSpace& space, const Patch& patch)
    : space_(space),
      patch_(patch),
      inside_(patch.size()),
      ties_(patch.size()),
      block_edges_(patch.block_edges().size()),
      level_edges_(patch.clue() == Clue::weights ? space.levels + 1 : 0) {}

Evidence::~Evidence() {
  for (std::size_t index = 0; index < counted_; ++index) {
    for (const Slot other : space_.rows.row(patch_[members_[index]].slot).neighbours) {
      space_.scratch[other] = {};
    }
  }
}

// Given the degrees, each edge uses up a stub at both ends, which makes the next one there less likely, and
// one of its block's edges, which leaves fewer stubs to compete with.
void Evidence::add(Member member) {
  const auto use_one = [](std::uint64_t all, std::uint32_t& used) {
    const std::uint32_t before = used++;
    return all > before ? log_count(all) - log_count(all - before) : 0;
  };
  for (const Patch::Edge& edge : patch_.edges(member)) {
    if (!inside_[edge.to]) continue;
    ++edges_;
    if (patch_.clue() == Clue::weights) ++level_edges_[edge.height];
    heights_ += edge.height;
    surprise_ += edge.surprise;
    const double block = patch_.block_edges()[edge.block];
    const double used = block_edges_[edge.block]++;
    depletion_ +=
        use_one(patch_[member].degree, ties_[member]) + use_one(patch_[edge.to].degree, ties_[edge.to]);
    if (block > 1) depletion_ += std::log(std::max(block - used, 1.0) / block);
  }
  reshape(shape_, patch_[member], inside_, 1);
  least_degree_ = std::min(least_degree_, patch_[member].degree);
  inside_[member] = true;
  members_.push_back(member);
}

// In a weighted graph, the edges have half of the prior and each other clue a quarter.
double Evidence::pattern() const {
  const auto edges = static_cast<double>(edges_);
  if (patch_.clue() == Clue::weights)
    return evidence_of_levels(level_edges_, space_.model.edges()) - log_count(4);
  const std::uint64_t pairs = space_.model.pairs(shape_);
  double total = surprise_ - allowance() - log_choose(pairs, edges_) - log_count(pairs);
  // Edges that the degrees all but force, as in a graph that is one clique, gain nothing from depletion.
  if (space_.model.given_degrees()) total += depletion_ * (1 - std::exp(-surprise_ / edges));
  return space_.levels > 0 ? total + weight_evidence() : total;
}

// Hubs are joined anyway, so all the evidence for a set of them lies in its few heavy edges. But hubs are few
// too, and cheap to name.
double Evidence::naming_cost() const {
  const double among_all = space_.model.naming_cost(shape_);
  if (patch_.level() == 0) return among_all;
  return std::min(among_all, space_.model.naming_cost_by_degree(shape_, least_degree_)) + log_count(2);
}

// Reaching the patch's level takes that many heads in a row from each edge, with room there for only so many,
// and its height is further heads before a tail. The heights count as tosses of a coin of unknown bias, if
// that helps.
double Evidence::weight_evidence() const {
  const double head = log_count(2);
  const std::uint64_t tosses = edges_ + heights_;
  const double bias = heights_ <= edges_ ? 0
                                         : static_cast<double>(tosses) * head - log_count(tosses + 1) -
                                               log_choose(tosses, edges_);
  if (patch_.level() == 0) return std::max(0.0, bias) - 2 * head;
  return static_cast<double>(edges_ * patch_.level()) * head +
         depletion(space_.model.edges() >> patch_.level(), edges_) + std::max(0.0, bias) - 3 * head -
         log_count(space_.levels);
}

// A neighbour's scratch holds its edges into the set, and its part of `sharing_`.
void Evidence::count_shared_neighbours(Slot member) {
  const Neighbourhoods::Row row = space_.rows.row(member);
  const std::uint32_t own_degree = space_.rows.degree(member);
  for (const Slot neighbour : row.neighbours) {
    SearchSpace::Scratch& other = space_.scratch[neighbour];
    const std::uint32_t degree = space_.rows.degree(neighbour);
    const double edges = degree < own_degree ? row.sampling : 1;
    if (other.first > 0) {
      const double shared = 2 * edges * other.first / (degree - 1);
      other.second += shared;
      sharing_ += shared;
    }
    other.first += edges;
  }
}

double Evidence::expected_sharing() const {
  std::vector<double> outward(patch_.groups().size());
  std::array<double, 2> across_by_role = {0, 0};
  double total = 0;
  for (const Member member : members_) {
    const Patch::Vertex& vertex = patch_[member];
    const NullModel::Group& group = space_.model.group(patch_.groups()[vertex.group]);
    const double edges = vertex.degree - std::min(vertex.degree, ties_[member]);
    double& across = across_by_role[vertex.target ? 1 : 0];
    double& within = outward[vertex.group];
    total += 2 * edges * (within * group.affinity + (across - within * group.cross) * group.cross);
    within += edges;
    across += edges * group.cross;
  }
  return total;
}

double Evidence::leak() {
  for (; counted_ < members_.size(); ++counted_) count_shared_neighbours(patch_[members_[counted_]].slot);
  double outside = sharing_;
  for (const Member member : members_) outside -= space_.scratch[patch_[member].slot].second;
  const double log_ratio = std::log((outside + 1) / (expected_sharing() + 1));
  return static_cast<double>(edges_) * std::max(0.0, log_ratio - kLogMisfit);
}

}  // namespace residua
