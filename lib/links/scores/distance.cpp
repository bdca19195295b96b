#include <numeric>
#include <optional>

#include "graph/overlay.hpp"
#include "links/scores/families.hpp"
#include "links/walks/search.hpp"
#include "links/walks/short_walks.hpp"

namespace residua::links {
namespace {

/// Most links close a short path, which costs far less to find than a search of the whole graph.
class DistanceScorer : public SourceScorer {
 public:
  DistanceScorer(const SharedNetwork& graph, ScoreOptions options)
      : SourceScorer(graph, Search::kLanes, options.progress), options_(std::move(options)), search_(*graph) {
    options_.error = 0;
  }

  [[nodiscard]] double unrelated() const override { return -kInfinity; }

  Buffer<double> bounds() override {
    const bool crosses = network().graph().kind == GraphKind::bipartite && options_.sides == Sides::across;
    return Buffer<double>(network().owned(), crosses ? -3.0 : -2.0);
  }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    Scores scores(pairs.size());
    Pairs open = pairs;
    Buffer<std::size_t> places(pairs.size());
    std::iota(places.begin(), places.end(), 0);
    for (std::size_t length = 1; length <= ShortWalks::kLongest && comm().any(!open.empty()); ++length) {
      const Scores sums = walks_of(length, open, own);
      std::size_t kept = 0;
      for (std::size_t pair = 0; pair < open.size(); ++pair) {
        scores[places[pair]] = {-static_cast<double>(length), 0};
        if (sums[pair].value > 0) continue;
        open[kept] = open[pair];
        places[kept++] = places[pair];
      }
      open.resize(kept);
    }
    const Scores far = SourceScorer::compute(open, own);
    for (std::size_t pair = 0; pair < open.size(); ++pair) scores[places[pair]] = far[pair];
    return scores;
  }

  void solve(Span<const Pair> starts) override { search_.run(starts); }

  [[nodiscard]] Score at(std::size_t lane, LocalId target) const override {
    const std::optional<std::uint64_t> distance = search_.distance(lane, target);
    return {distance ? -static_cast<double>(*distance) : -kInfinity, 0};
  }

 private:
  /// Collective. Positive for the pairs that have a walk of this length, if they have no shorter one.
  Scores walks_of(std::size_t length, const Pairs& pairs, OwnLink own) {
    if (length == 1) {
      Scores links(pairs.size(), Score{0, 0});
      if (own == OwnLink::left_out) return links;
      const Buffer<double> weights = link_weights(network(), pairs);
      for (std::size_t pair = 0; pair < pairs.size(); ++pair) links[pair].value = weights[pair];
      return links;
    }
    if (!walks_) walks_.emplace(network(), Damping{1, true}, options_);
    return walks_->sum(pairs, own, length);
  }

  ScoreOptions options_;
  Search search_;
  std::optional<ShortWalks> walks_;
};

}  // namespace

OwnedScorer distance_scorer(const Evidence& evidence, const ScoreOptions& options) {
  // Distances count links, so no weight may make a short path vanish in rounding.
  const Graph& graph = evidence.network->graph();
  if (!graph.weighted) return std::make_unique<DistanceScorer>(evidence.network, options);
  return std::make_unique<DistanceScorer>(std::make_shared<const Network>(reweigh(graph, {})), options);
}

}  // namespace residua::links
