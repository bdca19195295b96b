#include "subgraphs/baselines/truss.hpp"

#include <algorithm>
#include <functional>
#include <limits>
#include <numeric>

#include "core/homes.hpp"
#include "graph/id_index.hpp"
#include "subgraphs/baselines/truss_edges.hpp"

namespace residua {
namespace {

constexpr LocalId kNone = std::numeric_limits<LocalId>::max();

/// Lists the triangles of batches of edges, among the edges that stand.
class TriangleFinder {
 public:
  explicit TriangleFinder(const TrussEdges& held)
      : held_(held),
        standing_(held.edges.size(), 1),
        starts_(held.ids.size() + 1, 0),
        links_(2 * held.edges.size()),
        marks_(held.ids.size(), kNone) {
    for (const auto [low, high] : held.edges) {
      ++starts_[low + 1];
      ++starts_[high + 1];
    }
    std::partial_sum(starts_.begin(), starts_.end(), starts_.begin());
    ends_.assign(starts_.begin(), starts_.end() - 1);
    for (LocalId edge = 0; edge < held.edges.size(); ++edge) {
      const auto [low, high] = held.edges[edge];
      links_[ends_[low]++] = {high, edge};
      links_[ends_[high]++] = {low, edge};
    }
  }

  [[nodiscard]] bool stands(LocalId edge) const { return standing_[edge] != 0; }

  /// Calls `visit(edge, second, third)` for each of this rank's triangles on each edge of the batch. With
  /// `remove`, an edge falls once it is done. The longer row of an edge is marked once for all that share it.
  template <class Visit>
  void sweep(Buffer<LocalId>& batch, bool remove, const Visit& visit) {
    const auto high_of = [&](LocalId edge) { return held_.edges[edge].high; };
    std::sort(batch.begin(), batch.end(), [&](LocalId a, LocalId b) { return high_of(a) < high_of(b); });
    for (std::size_t item = 0; item < batch.size();) {
      const LocalId high = high_of(batch[item]);
      const Span<const Link> marked = standing_links(high);
      for (const Link link : marked) marks_[link.other] = link.edge;
      for (; item < batch.size() && high_of(batch[item]) == high; ++item) {
        const LocalId edge = batch[item];
        const LocalId low = held_.edges[edge].low;
        for (const Link link : links_of(low)) {
          // Of the triangle's edges at `low`, this one starts at the lowest corner.
          if (marks_[link.other] != kNone && link.edge < held_.owned && stands(link.edge))
            visit(edge, link.edge, marks_[link.other]);
        }
        if (!remove) continue;
        standing_[edge] = 0;
        marks_[low] = kNone;
      }
      for (const Link link : marked) marks_[link.other] = kNone;
    }
  }

 private:
  struct Link {
    LocalId other, edge;
  };

  [[nodiscard]] Span<const Link> links_of(LocalId vertex) const {
    return {links_.data() + starts_[vertex], ends_[vertex] - starts_[vertex]};
  }

  /// Drops the fallen ones for good.
  Span<const Link> standing_links(LocalId vertex) {
    const Link* end = std::remove_if(links_.data() + starts_[vertex], links_.data() + ends_[vertex],
                                     [&](Link link) { return !stands(link.edge); });
    ends_[vertex] = static_cast<std::uint64_t>(end - links_.data());
    return links_of(vertex);
  }

  const TrussEdges& held_;
  Buffer<std::uint8_t> standing_;
  Buffer<std::uint64_t> starts_;
  Buffer<std::uint64_t> ends_;
  Buffer<Link> links_;
  Buffer<LocalId> marks_;  ///< By vertex: its edge to the marked one.
};

class TrussPeeler {
 public:
  /// Collective.
  explicit TrussPeeler(const Graph& graph)
      : comm_(graph.comm), held_(graph), finder_(held_), counts_(held_.edges.size(), 0) {
    left_.resize(counts_.size());
    std::iota(left_.begin(), left_.end(), 0);
    touched_.assign(left_.begin() + held_.owned, left_.end());
    finder_.sweep(left_, false,
                  [&](LocalId edge, LocalId /*second*/, LocalId /*third*/) { ++counts_[edge]; });
    for (const Change& change : report_to_originals()) counts_[change.edge] += change.triangles;
  }

  /// Collective. Removes edges until each that is left has more than `level` triangles.
  void peel_to(std::uint32_t level) {
    for (LocalId edge : left_) {
      if (edge < held_.owned && counts_[edge] <= level) due_.push_back(edge);
    }
    const auto lose = [&](LocalId edge, std::uint32_t triangles) {
      if (counts_[edge] > level && counts_[edge] - triangles <= level) due_.push_back(edge);
      counts_[edge] -= triangles;
    };
    const auto lose_one = [&](LocalId edge) {
      if (edge < held_.owned) return lose(edge, 1);
      if (counts_[edge]++ == 0) touched_.push_back(edge);
    };
    while (comm_.any(!due_.empty())) {
      Buffer<LocalId> batch = with_copies(std::exchange(due_, {}));
      finder_.sweep(batch, true, [&](LocalId /*edge*/, LocalId second, LocalId third) {
        lose_one(second);
        lose_one(third);
      });
      for (const Change& change : report_to_originals()) lose(change.edge, change.triangles);
    }
  }

  /// Collective. The fewest triangles of any edge that stands, or `kNone`. If one does, they become those
  /// left.
  std::uint32_t take_stock() {
    const auto is_mine = [&](LocalId edge) { return edge < held_.owned && finder_.stands(edge); };
    std::uint32_t least = kNone;
    for (const LocalId edge : left_) least = is_mine(edge) ? std::min(least, counts_[edge]) : least;
    least = comm_.min(least);
    if (least != kNone)
      left_.erase(std::remove_if(left_.begin(), left_.end(), std::not_fn(is_mine)), left_.end());
    return least;
  }

  /// Collective. This rank's share of the ends of the edges left.
  [[nodiscard]] Buffer<VertexId> members() const {
    Buffer<VertexId> ends;
    for (const LocalId edge : left_) {
      ends.push_back(held_.ids[held_.edges[edge].low]);
      ends.push_back(held_.ids[held_.edges[edge].high]);
    }
    ends = route_home(comm_, ends.size(), [&](std::size_t end) { return ends[end]; }).send(ends);
    return IdIndex({ends}).distinct();
  }

 private:
  struct Change {
    LocalId edge;
    std::uint32_t triangles;
  };

  /// Collective. Hands over what the touched copies have counted.
  Buffer<Change> report_to_originals() {
    const auto original = [&](std::size_t item) { return held_.originals[touched_[item] - held_.owned]; };
    const Router router(comm_, touched_.size(), [&](std::size_t item) { return original(item).rank; });
    Buffer<Change> changes = router.send_each([&](std::size_t item) {
      return Change{original(item).edge, std::exchange(counts_[touched_[item]], 0U)};
    });
    touched_.clear();
    return changes;
  }

  /// Collective. Adds the copies held here of the edges that the other ranks pass.
  [[nodiscard]] Buffer<LocalId> with_copies(Buffer<LocalId> edges) const {
    Buffer<TrussEdges::Address> places;
    for (const LocalId edge : edges) {
      auto copy = std::partition_point(held_.copies.begin(), held_.copies.end(),
                                       [&](const TrussEdges::Copy& each) { return each.edge < edge; });
      for (; copy != held_.copies.end() && copy->edge == edge; ++copy) places.push_back(copy->place);
    }
    const Router router(comm_, places.size(), [&](std::size_t item) { return places[item].rank; });
    for (const TrussEdges::Address& place : router.send(places)) edges.push_back(place.edge);
    return edges;
  }

  Communicator comm_;
  TrussEdges held_;
  TriangleFinder finder_;
  /// An own edge's triangles. A copy has those that its original has not yet been told of.
  Buffer<std::uint32_t> counts_;
  Buffer<LocalId> touched_;
  Buffer<LocalId> left_;
  Buffer<LocalId> due_;
};

}  // namespace

DenseSet innermost_truss(const Graph& graph, std::uint32_t least_order) {
  TrussPeeler peeler(graph);
  if (least_order > 2) peeler.peel_to(least_order - 3);
  std::uint32_t triangles = 0;
  for (std::uint32_t least = peeler.take_stock(); least != kNone; least = peeler.take_stock()) {
    triangles = least;
    peeler.peel_to(triangles);
  }
  return {triangles + 2.0, peeler.members()};
}

}  // namespace residua
