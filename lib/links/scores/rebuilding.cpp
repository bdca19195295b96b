#include <fmt/core.h>

#include "core/error.hpp"
#include "core/merging.hpp"
#include "links/queries.hpp"
#include "links/scores/families.hpp"
#include "links/standing.hpp"

namespace residua::links {
namespace {

/// New starts times the graph's edges. This many take from seconds to minutes, by the method.
constexpr double kMostRebuiltEdges = 3e8;
constexpr std::uint64_t kAlwaysRebuilt = 32;

class RebuildingScorer : public Scorer {
 public:
  RebuildingScorer(const SharedNetwork& graph, ScorerBuilder build, ScoreOptions options)
      : Scorer(graph), build_(std::move(build)), options_(std::move(options)), whole_(build_(graph)) {}

  void sweep(Span<const VertexId> sources, SweepSink& sink) override { whole_->sweep(sources, sink); }
  Buffer<double> bounds() override { return whole_->bounds(); }
  [[nodiscard]] double unrelated() const override { return whole_->unrelated(); }
  [[nodiscard]] bool symmetric() const override { return whole_->symmetric(); }
  [[nodiscard]] bool sweeps_one_way() const override { return whole_->sweeps_one_way(); }
  [[nodiscard]] std::uint64_t products() const override { return products_ + whole_->products(); }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    if (own == OwnLink::kept) return whole_->score(pairs, own);
    const Buffer<double> weights = link_weights(network(), pairs);
    std::vector<std::pair<Pair, std::size_t>> by_group;
    std::vector<std::size_t> unlinked;
    Pairs groups;
    for (std::size_t pair = 0; pair < pairs.size(); ++pair) {
      if (weights[pair] == 0) {
        unlinked.push_back(pair);
      } else {
        by_group.emplace_back(groups.emplace_back(group_of(pairs[pair])), pair);
      }
    }
    std::sort(by_group.begin(), by_group.end());
    sort_distinct(groups);
    if (options_.folds == 0) require_affordable(comm().sum<std::uint64_t>(deliver_distinct(groups).size()));

    Scores scores(pairs.size());
    score_some(pairs, unlinked, false, scores);
    std::size_t next = 0;
    for_each_batch(comm(), groups, 1, [&](Span<const Pair> group) {
      options_.progress.status("leaving links out",
                               fmt::format("{}% of them", 100 * next / (by_group.size() + 1)));
      std::vector<std::size_t> members;
      for (; next < by_group.size() && by_group[next].first == group[0]; ++next)
        members.push_back(by_group[next].second);
      score_some(pairs, members, true, scores);
      return true;
    });
    return scores;
  }

 private:
  [[nodiscard]] Pair group_of(Pair pair) const {
    const Pair link = pair.ascending();
    if (options_.folds == 0) return link;
    return {RandomKey(options_.seed, "folds").branch(link.source).stream(link.target).below(options_.folds),
            0};
  }

  /// Collective.
  [[nodiscard]] Pairs deliver_distinct(const Pairs& links) const {
    Pairs mine = deliver(comm(), links);
    sort_distinct(mine);
    return mine;
  }

  void require_affordable(std::uint64_t links) const {
    const double work = static_cast<double>(links) * static_cast<double>(network().graph().counts.edges);
    require_input(
        links <= kAlwaysRebuilt || work <= kMostRebuiltEdges,
        fmt::format("--method {}, as asked for, must start again for each of the {} links that it leaves "
                    "out; give --folds 10 to leave them out a tenth at a time, or score them on an "
                    "earlier graph",
                    options_.method, links));
  }

  /// Collective.
  void score_some(const Pairs& pairs, const std::vector<std::size_t>& places, bool without, Scores& scores) {
    Pairs some;
    for (const std::size_t place : places) some.push_back(pairs[place]);
    const OwnedScorer rebuilt = without ? build_(network().without(some)) : nullptr;
    const Scores found = (rebuilt ? rebuilt : whole_)->score(some, OwnLink::kept);
    for (std::size_t index = 0; index < places.size(); ++index) scores[places[index]] = found[index];
    products_ += rebuilt ? rebuilt->products() : 0;
  }

  ScorerBuilder build_;
  ScoreOptions options_;
  OwnedScorer whole_;
  std::uint64_t products_ = 0;
};

}  // namespace

OwnedScorer rebuilding(const SharedNetwork& network, ScorerBuilder build, const ScoreOptions& options) {
  return std::make_unique<RebuildingScorer>(network, std::move(build), options);
}

// Links that tie stay or go together, whichever comes nearer to the percentage.
SharedNetwork pruned(Scorer& scorer, double percent) {
  const Network& network = scorer.network();
  const Pairs links = links_of(network.graph());
  const Scores scores = score_as_links(scorer, links, OwnLink::kept);
  Buffer<std::uint64_t> keys(links.size());
  std::transform(scores.begin(), scores.end(), keys.begin(), order_key);
  const Buffer<Standing> places = standings(network.comm(), keys);
  const double count = percent * static_cast<double>(network.graph().counts.edges) / 100;
  Pairs weakest;
  for (std::size_t link = 0; link < links.size(); ++link) {
    if (places[link].midrank() < count) weakest.push_back(links[link]);
  }
  return network.without(weakest);
}

}  // namespace residua::links
