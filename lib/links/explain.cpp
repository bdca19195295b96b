#include "links/explain.hpp"

#include <algorithm>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "links/queries.hpp"
#include "links/shortlist.hpp"
#include "links/walks/connection.hpp"
#include "links/walks/search.hpp"

namespace residua::links {
namespace {

using Half = Connection::Half;

/// The strengths of the vertices inside some connections' paths.
class InnerStrengths {
 public:
  /// Collective.
  InnerStrengths(const Network& network, const std::vector<Connection>& connections) {
    for (const Connection& connection : connections) {
      for (const auto* halves : {&connection.from_source, &connection.from_target}) {
        for (const Half& half : *halves)
          ids_.insert(ids_.end(), {half.middle, half.direct() ? half.middle : half.through});
      }
    }
    sort_distinct(ids_);
    strengths_ = ask(
        network.comm(), ids_.size(), [&](std::size_t index) { return ids_[index]; },
        [&](VertexId id) { return network.whole_strength(network.find_whole(id)); });
  }

  [[nodiscard]] double of(VertexId id) const {
    return strengths_[static_cast<std::size_t>(std::lower_bound(ids_.begin(), ids_.end(), id) -
                                               ids_.begin())];
  }

  /// What a half contributes to the local walk's score of its paths.
  [[nodiscard]] double share(const Half& half) const {
    return half.first * half.second / (half.direct() ? 1 : of(half.through));
  }

 private:
  std::vector<VertexId> ids_;
  Buffer<double> strengths_;
};

struct RankedPath {
  std::size_t links;
  double share;
  std::array<VertexId, 3> inner;  ///< With `kNoVertex` for a direct half.

  bool operator<(const RankedPath& other) const {
    return std::tie(links, other.share, inner) < std::tie(other.links, share, other.inner);
  }
};

Explanation explain(const Connection& connection, const InnerStrengths& strengths, std::size_t most_paths) {
  Explanation explanation;
  Shortlist<RankedPath> best(most_paths);
  connection.for_each_middle([&](Span<const Half> lefts, Span<const Half> rights) {
    for (const Half& left : lefts) {
      const double so_far = strengths.share(left) / strengths.of(left.middle);
      for (const Half& right : rights) {
        if (!Connection::join(left, right)) continue;
        const std::size_t links = 2U + (left.direct() ? 0U : 1U) + (right.direct() ? 0U : 1U);
        ++explanation.counts[links - 2];
        if (best.bar() && links > best.bar()->links) continue;
        best.add(
            {links, settled(so_far * strengths.share(right)), {left.through, left.middle, right.through}});
      }
    }
  });
  std::sort(best.kept().begin(), best.kept().end());
  for (const RankedPath& ranked : best.kept()) {
    std::vector<VertexId>& path = explanation.paths.emplace_back(1, connection.ends.source);
    std::remove_copy(ranked.inner.begin(), ranked.inner.end(), std::back_inserter(path), kNoVertex);
    path.push_back(connection.ends.target);
  }
  return explanation;
}

/// Collective.
void add_long_paths(const Network& network, Span<const Pair> pairs, std::vector<Explanation>& explanations) {
  std::vector<std::size_t> far;
  for (std::size_t pair = 0; pair < explanations.size(); ++pair) {
    if (explanations[pair].paths.empty()) far.push_back(pair);
  }
  network.comm().broadcast(far);
  Search search(network);
  for (std::size_t first = 0; first < far.size(); first += Search::kLanes) {
    std::vector<Pair> starts;
    for (std::size_t index = first; index < std::min(far.size(), first + Search::kLanes); ++index)
      starts.push_back(pairs[far[index]]);
    std::vector<std::vector<VertexId>> paths = search.shortest_paths(starts);
    for (std::size_t lane = 0; network.comm().is_root() && lane < paths.size(); ++lane) {
      for (VertexId& id : paths[lane]) id = network.whole(id);
      if (!paths[lane].empty()) explanations[far[first + lane]].paths.push_back(std::move(paths[lane]));
    }
  }
}

}  // namespace

std::vector<Explanation> explain_pairs(const Network& network, Span<const Pair> pairs,
                                       std::size_t most_paths) {
  std::vector<Connection> connections;
  std::vector<Explanation> explanations;
  const auto keep = [&](std::size_t /*pair*/, const Connection& connection) {
    connections.push_back(connection);
  };
  for_each_connection(network, network.comm().is_root() ? Pairs(pairs.begin(), pairs.end()) : Pairs(), keep,
                      [&] {
                        const InnerStrengths strengths(network, connections);
                        for (const Connection& connection : connections)
                          explanations.push_back(explain(connection, strengths, most_paths));
                        connections.clear();
                      });
  add_long_paths(network, pairs, explanations);
  return explanations;
}

}  // namespace residua::links
