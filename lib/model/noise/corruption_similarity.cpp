#include <algorithm>
#include <cmath>
#include <memory>
#include <tuple>

#include "core/homes.hpp"
#include "graph/halo.hpp"
#include "graph/totals.hpp"
#include "model/noise/corruption_channel.hpp"
#include "model/noise/feature_space.hpp"

namespace residua {
namespace {

/// The kernel ends at this many widths, beyond which lies a thousandth of its mass.
constexpr double kReach = 4;
/// Lookalikes are listed a little further out, so that the next turns of the calibration can reuse them.
constexpr double kSpareReach = 1.05;
constexpr double kMostMass = 4;
/// The share of a small mass that turns into moves, where the vertices are spread at random.
constexpr double kMovesPerMass = 0.765;

/// One end of a true edge that was taken for another vertex.
struct Mistake {
  VertexId first;  ///< The edge's leading end.
  VertexId second;
  VertexId taken_for;
  double weight;
  bool at_first;
};

/// Each end of an edge moves to a vertex, itself included, with odds exp(-distance^2 / 2 width^2). The
/// strength is the kernel's mean mass on other vertices, which does not depend on how many there are.
class Confusion {
 public:
  Confusion(const Graph& graph, ChannelKeys keys) : graph_(graph), keys_(keys) {
    const RoleCounts roles = count_roles(graph.comm, graph.owned_ids());
    crowd_ = static_cast<double>(std::max(roles.sources, roles.targets));
  }

  [[nodiscard]] double width(double mass) const { return std::cbrt(mass / crowd_) / std::sqrt(2 * M_PI); }

  /// Collective.
  EdgeErrors errors(double mass) {
    if (kReach * width(mass) > radius_) {
      release(lookalikes_);
      radius_ = kSpareReach * kReach * width(mass);
      lookalikes_ = find_lookalikes(graph_, keys_.vertices, radius_);
    }
    EdgeErrors errors(graph_);
    Buffer<ValuedPair> left;
    Buffer<ValuedPair> moved;
    for (const Mistake& mistake : mistakes_by_edge(width(mass))) {
      if (left.empty() || left.back().first != mistake.first || left.back().second != mistake.second) {
        left.push_back({mistake.first, mistake.second, mistake.weight});
        moved.push_back(left.back());
      }
      (mistake.at_first ? moved.back().first : moved.back().second) = mistake.taken_for;
    }
    for (const ValuedPair& pair : place_pairs(graph_, std::move(left))) errors.missing[pair.entry] = 1;
    for (const ValuedPair& pair : place_pairs(graph_, std::move(moved))) {
      if (pair.entry == ValuedPair::kNoEdge) {
        errors.spurious.push_back(pair);
      } else {
        errors.missing[pair.entry] = 0;
      }
    }
    return errors;
  }

 private:
  /// Collective. Those of the edges that this rank leads, with the two of one edge side by side.
  [[nodiscard]] Buffer<Mistake> mistakes_by_edge(double width) const {
    Buffer<Mistake> mistakes;
    std::vector<double> odds;
    std::size_t vertex = 0;
    for (std::size_t first = 0; first < lookalikes_.size(); first += odds.size() - 1) {
      const VertexId id = lookalikes_[first].vertex;
      odds.assign(1, 1);
      for (std::size_t item = first; item < lookalikes_.size() && lookalikes_[item].vertex == id; ++item) {
        const double exponent = lookalikes_[item].squared_distance / (width * width);
        odds.push_back(odds.back() + (exponent < kReach * kReach ? std::exp(-exponent / 2) : 0));
      }
      vertex = gallop(graph_.owned_ids(), vertex, id);
      mistake_ends(static_cast<LocalId>(vertex), &lookalikes_[first], odds, mistakes);
    }
    if (graph_.comm.size() > 1)
      mistakes = route_home(graph_.comm, mistakes.size(), [&](std::size_t item) {
                   return mistakes[item].first;
                 }).send(mistakes);
    std::sort(mistakes.begin(), mistakes.end(), [](const Mistake& a, const Mistake& b) {
      return std::tie(a.first, a.second) < std::tie(b.first, b.second);
    });
    return mistakes;
  }

  /// `odds` are running sums: 1 for the vertex itself, and then those of its lookalikes.
  void mistake_ends(LocalId vertex, const Lookalike* lookalikes, const std::vector<double>& odds,
                    Buffer<Mistake>& mistakes) const {
    const Adjacency& rows = *graph_.adjacency;
    const VertexId id = graph_.ids[vertex];
    const RandomKey key = keys_.edges.branch(id);
    for (std::uint64_t entry = rows.offsets[vertex]; entry < rows.offsets[vertex + 1]; ++entry) {
      const VertexId other = graph_.ids[rows.columns[entry]];
      const double lot = key.stream(other).uniform() * odds.back();
      if (lot <= 1) continue;
      const VertexId taken_for =
          lookalikes[std::lower_bound(odds.begin(), odds.end(), lot) - odds.begin() - 1].other;
      const bool leading = leads(graph_.kind, id, other);
      mistakes.push_back(
          {leading ? id : other, leading ? other : id, taken_for, rows.weight(entry), leading});
    }
  }

  const Graph& graph_;
  ChannelKeys keys_;
  double crowd_;  ///< The vertices of the larger role.
  double radius_ = 0;
  Buffer<Lookalike> lookalikes_;
};

}  // namespace

Channel similarity_channel(const Graph& graph, const CorruptionOptions& options, ChannelKeys keys) {
  const auto confusion = std::make_shared<Confusion>(graph, keys);
  // A moved edge is two errors, and either end can move it.
  const double moves = 1 - std::sqrt(1 - options.error / 2);
  return {moves / kMovesPerMass, kMostMass, [confusion](double mass) { return confusion->errors(mass); },
          [confusion](double mass) { return confusion->width(mass); }};
}

}  // namespace residua
