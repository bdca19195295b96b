#include "subgraphs/search/greedy_order.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <utility>

#include "subgraphs/combinatorics.hpp"
#include "subgraphs/search/evidence.hpp"

namespace residua {
namespace {

/// What a level of height is worth among edges that are heavy by about three levels.
constexpr double kHeightWorth = 0.4;

/// The cost of naming a set's edges, to first order in one more edge and one more pair.
struct Prices {
  /// For edges that are taken as given.
  Prices() = default;
  Prices(std::uint64_t pairs, std::uint64_t edges, std::uint32_t level) {
    const double log_gaps = log_count(pairs - std::min(pairs, edges) + 1);
    edge = log_gaps - log_count(edges + 1) + kLogMisfit - level * log_count(2);
    pair = log_count(pairs + 2) - log_gaps;
  }
  double edge = 0;
  double pair = 0;
};

/// A set that members join and leave, with what each vertex of the patch is worth to it.
class Tally {
 public:
  Tally(const NullModel& model, const Patch& patch, const Order& members)
      : model_(model),
        patch_(patch),
        by_weights_(patch.clue() == Clue::weights),
        inside_(patch.size()),
        standings_(patch.size()) {
    for (const Member member : members) move(member, 1);
  }

  void move(Member member, int sign) {
    for (const Patch::Edge& edge : patch_.edges(member)) {
      Standing& other = standings_[edge.to];
      other.ties += static_cast<std::uint32_t>(sign);
      other.surprise += sign * (edge.surprise + (by_weights_ ? 0 : edge.height * kHeightWorth));
      const bool depletes = model_.given_degrees() && !by_weights_;
      other.gain = other.surprise + (depletes ? depletion(patch_[edge.to].degree, other.ties) : 0);
    }
    edges_ += static_cast<std::uint64_t>(sign) * standings_[member].ties;
    reshape(shape_, patch_[member], inside_, sign);
    inside_[member] = sign > 0;
  }

  [[nodiscard]] bool is_tied(Member member) const { return standings_[member].ties > 0; }

  /// The position in `choices` of the one worth the most (`sign` 1) or the least (-1). One with no edge to
  /// the set is worth less than any other.
  [[nodiscard]] std::size_t extreme(const Order& choices, int sign) const {
    const Prices prices = by_weights_ ? Prices() : Prices(model_.pairs(shape_), edges_, patch_.level());
    const std::array<double, 2> role_cost = {prices.pair * static_cast<double>(shape_.targets),
                                             prices.pair * static_cast<double>(shape_.size - shape_.targets)};
    const double name = log_count(model_.connected()) - log_count(shape_.size + 1);
    std::size_t best = 0;
    double best_worth = -std::numeric_limits<double>::infinity();
    for (std::size_t index = 0; index < choices.size(); ++index) {
      const Standing& standing = standings_[choices[index]];
      if (standing.ties == 0 && sign < 0) return index;
      if (standing.ties == 0) continue;
      double worth = standing.gain - prices.edge * standing.ties;
      if (model_.kind() != GraphKind::undirected) {
        const Patch::Vertex& vertex = patch_[choices[index]];
        worth -= role_cost[vertex.target ? 1 : 0];
        if (vertex.twin != Patch::kNobody && inside_[vertex.twin]) worth += name;
      }
      if (sign * worth > best_worth) {
        best_worth = sign * worth;
        best = index;
      }
    }
    return best;
  }

 private:
  struct Standing {
    std::uint32_t ties = 0;
    double surprise = 0;
    double gain = 0;
  };

  const NullModel& model_;
  const Patch& patch_;
  bool by_weights_;
  std::vector<bool> inside_;
  std::vector<Standing> standings_;
  SetShape shape_;
  std::uint64_t edges_ = 0;
};

std::vector<bool> membership(const Patch& patch, const Order& members) {
  std::vector<bool> inside(patch.size());
  for (const Member member : members) inside[member] = true;
  return inside;
}

}  // namespace

Order peel(const NullModel& model, const Patch& patch, Order members) {
  Tally tally(model, patch, members);
  Order order(members.size());
  while (!members.empty()) {
    std::swap(members[tally.extreme(members, -1)], members.back());
    tally.move(members.back(), -1);
    order[members.size() - 1] = members.back();
    members.pop_back();
  }
  return order;
}

Order grow(const NullModel& model, const Patch& patch, Order members, std::size_t size) {
  Tally tally(model, patch, members);
  const std::vector<bool> inside = membership(patch, members);
  Order others;
  for (Member member = 0; member < patch.size(); ++member) {
    if (!inside[member]) others.push_back(member);
  }
  while (members.size() < size && !others.empty()) {
    std::swap(others[tally.extreme(others, 1)], others.back());
    if (!tally.is_tied(others.back())) break;
    tally.move(others.back(), 1);
    members.push_back(others.back());
    others.pop_back();
  }
  return members;
}

Order by_cluster(const Patch& patch, Order members) {
  std::vector<std::uint32_t> ties(patch.size());
  for (auto next = members.begin(); next != members.end(); ++next) {
    std::iter_swap(
        next, std::max_element(next, members.end(), [&](Member a, Member b) { return ties[a] < ties[b]; }));
    for (const Patch::Edge& edge : patch.edges(*next)) ++ties[edge.to];
  }
  return members;
}

std::size_t weakest_cut(const Patch& patch, const Order& order) {
  const std::vector<bool> inside = membership(patch, order);
  double volume = 0;
  for (const Member member : order) {
    for (const Patch::Edge& edge : patch.edges(member)) volume += inside[edge.to] ? 1 : 0;
  }
  std::vector<bool> before(patch.size());
  double volume_before = 0;
  double crossing = 0;
  std::pair<double, std::size_t> weakest(std::numeric_limits<double>::infinity(), 0);
  for (std::size_t cut = 1; cut + 3 <= order.size(); ++cut) {
    for (const Patch::Edge& edge : patch.edges(order[cut - 1])) {
      if (!inside[edge.to]) continue;
      ++volume_before;
      crossing += before[edge.to] ? -1 : 1;
    }
    before[order[cut - 1]] = true;
    if (cut >= 3)
      weakest = std::min(weakest, {(crossing + 1) / (volume_before * (volume - volume_before) + 1), cut});
  }
  return weakest.second;
}

// A neighbour's scratch holds its edges into the set, and the log degrees of their ends there.
std::vector<Slot> frontier(SearchSpace& space, Span<const Slot> members, std::uint32_t level,
                           std::size_t count) {
  const Neighbourhoods& rows = space.rows;
  std::vector<Slot> reached;
  SetShape shape{members.size(), 0, 0};
  std::uint64_t ends_inside = 0;
  for (const Slot member : members) space.positions[member] = 1;
  for (const Slot member : members) {
    const Neighbourhoods::Row row = rows.row(member);
    const double log_degree = log_count(rows.degree(member));
    shape.targets += is_target(rows.id(member)) ? 1 : 0;
    for (std::size_t entry = 0; entry < row.neighbours.size(); ++entry) {
      const Slot other = row.neighbours[entry];
      if (row.weight(entry) < static_cast<float>(level)) continue;
      ends_inside += space.positions[other];
      if (space.positions[other] != 0) continue;
      if (space.scratch[other].first == 0) reached.push_back(other);
      space.scratch[other].first += 1;
      space.scratch[other].second += log_degree;
    }
  }
  for (const Slot member : members) space.positions[member] = 0;

  const double edge_gain =
      std::log(space.model.stubs()) - Prices(space.model.pairs(shape), ends_inside / 2, level).edge;
  std::vector<std::pair<double, std::size_t>> losses;
  for (const Slot other : reached) {
    const SearchSpace::Scratch ties = std::exchange(space.scratch[other], {});
    const std::uint32_t degree = rows.degree(other);
    const double gain = ties.first * (edge_gain - log_count(degree)) - ties.second +
                        depletion(degree, static_cast<std::uint32_t>(ties.first));
    losses.emplace_back(-gain, losses.size());
  }
  const auto last = losses.begin() + static_cast<std::ptrdiff_t>(std::min(count, losses.size()));
  std::partial_sort(losses.begin(), last, losses.end());
  std::vector<Slot> best;
  for (auto loss = losses.begin(); loss != last; ++loss) best.push_back(reached[loss->second]);
  return best;
}

}  // namespace residua
