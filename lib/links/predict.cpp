#include "links/predict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/merging.hpp"
#include "links/queries.hpp"
#include "links/shortlist.hpp"

namespace residua::links {
namespace {

constexpr std::size_t kSourcesPerSweep = 64;

/// Allows for the rounding of a score that has not been settled.
double just_below(double value) { return std::isfinite(value) ? value - 1e-7 * std::abs(value) : value; }

/// Tells which pairs of some sources and owned targets are links. A small table of hashes rules out most of
/// the rest, whose rows are far apart in memory.
class LinkFilter {
 public:
  /// Collective. All ranks name the sources alike.
  LinkFilter(const Network& known, Span<const VertexId> sources) : known_(known) {
    Pairs links;
    for (const VertexId source : sources) {
      const LocalId vertex = known.find_owned(source);
      if (vertex == kAbsent) continue;
      for (const LocalId other : known.graph().neighbours(vertex)) links.push_back({known.id(other), source});
    }
    links = deliver(known.comm(), std::move(links));
    hashes_.resize(std::size_t{32} << std::ilogb(static_cast<double>(links.size() + 1)));
    for (const Pair link : links) hashes_[hash_of(link.reversed())] = true;
  }

  [[nodiscard]] bool has(Pair pair) const {
    return hashes_[hash_of(pair)] && known_.entry_of(pair.reversed());
  }

 private:
  [[nodiscard]] std::size_t hash_of(Pair pair) const {
    return mix_bits(mix_bits(pair.source) + pair.target) & (hashes_.size() - 1);
  }

  const Network& known_;
  std::vector<bool> hashes_;
};

/// Puts the unlinked pairs of a sweep on one list, or on one for each source.
class Collector : public SweepSink {
 public:
  /// What becomes of the two directions of a pair.
  enum class Directions { distinct, ascending_only, merged };

  /// Collective.
  Collector(const Network& known, PairRoles roles, Directions directions, Span<const VertexId> sources,
            Span<Shortlist<Prediction>> lists)
      : known_(known), roles_(roles), directions_(directions), sources_(sources), lists_(lists) {
    if (lists.size() > 1) links_.emplace(known, sources);
  }

  [[nodiscard]] double least(std::size_t source) const override {
    const std::optional<Prediction>& bar = list_of(source).bar();
    return bar ? just_below(bar->score.value) : -kInfinity;
  }

  [[nodiscard]] bool takes_either_way() const override { return directions_ == Directions::merged; }

  [[nodiscard]] bool wants(std::size_t source, VertexId target, Score score) const override {
    return list_of(source).admits(prediction_of({sources_[source], target}, score));
  }

  bool take(std::size_t source, VertexId target, Score score) override {
    const Pair pair{sources_[source], target};
    const Prediction prediction = prediction_of(pair, score);
    Shortlist<Prediction>& list = list_of(source);
    if (!list.admits(prediction)) return false;
    const bool wanted = (target & kTargetBit) == roles_.target && known_.whole(target) != pair.source &&
                        (directions_ != Directions::ascending_only || pair.source < target);
    if (wanted && !is_linked(pair)) list.add(prediction);
    return true;
  }

 private:
  [[nodiscard]] bool is_linked(Pair pair) const {
    return links_ ? links_->has(pair) : known_.entry_of(pair.reversed()).has_value();
  }

  [[nodiscard]] Prediction prediction_of(Pair pair, Score score) const {
    return {directions_ == Directions::distinct ? pair : pair.ascending(), settled(score)};
  }

  [[nodiscard]] Shortlist<Prediction>& list_of(std::size_t source) const {
    return lists_[lists_.size() == 1 ? 0 : source];
  }

  const Network& known_;
  PairRoles roles_;
  Directions directions_;
  Span<const VertexId> sources_;
  Span<Shortlist<Prediction>> lists_;
  std::optional<LinkFilter> links_;  ///< Where each source fills a list, and so many pairs are looked up.
};

/// Whether an owned vertex stands for a source. In a directed graph, one that only receives may do so too.
bool is_source(const Network& network, PairRoles roles, LocalId vertex) {
  if (network.whole_degree(vertex) == 0) return false;
  return network.directed() ? network.find_whole(network.id(vertex)) == vertex
                            : (network.id(vertex) & kTargetBit) == roles.source;
}

/// Collective.
void keep_better_direction(const Communicator& comm, Buffer<Prediction>& predictions) {
  predictions = at_sources(comm, predictions);
  std::sort(predictions.begin(), predictions.end(), [](const Prediction& a, const Prediction& b) {
    return a.pair == b.pair ? a < b : a.pair < b.pair;
  });
  const auto same = [](const Prediction& a, const Prediction& b) { return a.pair == b.pair; };
  predictions.erase(std::unique(predictions.begin(), predictions.end(), same), predictions.end());
}

}  // namespace

Buffer<Prediction> predict_overall(Scorer& scorer, const Network& known, std::size_t top,
                                   const ScoreOptions& options) {
  using Directions = Collector::Directions;
  const Network& network = scorer.network();
  const Communicator& comm = network.comm();
  const PairRoles roles(known.graph().kind, options.sides);
  const bool finds_both_ways = scorer.symmetric() && !scorer.sweeps_one_way();
  const Directions directions = !roles.unordered() ? Directions::distinct
                                : finds_both_ways  ? Directions::ascending_only
                                                   : Directions::merged;

  // The best that each source could give. Merged directions may put a lower id first.
  const Buffer<double> bounds = scorer.bounds();
  Buffer<Prediction> hopes;
  for (LocalId vertex = 0; vertex < network.owned(); ++vertex) {
    if (is_source(network, roles, vertex))
      hopes.push_back({{network.whole(network.id(vertex)), 0}, {settled(bounds[vertex]), 0}});
  }
  std::sort(hopes.begin(), hopes.end());
  const auto total = comm.sum<std::uint64_t>(hopes.size());

  Shortlist<Prediction> list(directions == Directions::merged ? 2 * top : top);
  std::uint64_t swept = 0;
  for_each_batch(comm, hopes, kSourcesPerSweep, [&](Span<const Prediction> batch) {
    std::vector<VertexId> sources;
    for (const Prediction& hope : batch) {
      if (list.admits({directions == Directions::merged ? Pair{0, 0} : hope.pair, hope.score}))
        sources.push_back(hope.pair.source);
    }
    if (sources.empty()) return false;
    options.progress.status("predicting",
                            fmt::format("{} of at most {} vertices", swept += sources.size(), total));
    Collector collector(known, roles, directions, sources, {&list, 1});
    scorer.sweep(sources, collector);
    for (const Prediction& bar :
         comm.gather_all(Span<const Prediction>(list.bar() ? &*list.bar() : nullptr, list.bar() ? 1 : 0))) {
      list.raise_bar(bar);
    }
    return true;
  });
  Buffer<Prediction> best = std::move(list.kept());
  if (directions == Directions::merged) keep_better_direction(comm, best);
  std::sort(best.begin(), best.end());
  return best;
}

Buffer<Prediction> predict_per_vertex(Scorer& scorer, const Network& known, std::size_t top,
                                      const std::optional<std::vector<VertexId>>& sources,
                                      const ScoreOptions& options) {
  const Network& network = scorer.network();
  const Communicator& comm = network.comm();
  const PairRoles roles(known.graph().kind, options.sides);
  std::vector<VertexId> mine = sources.value_or(std::vector<VertexId>());
  for (LocalId vertex = 0; !sources && vertex < network.owned(); ++vertex) {
    if (is_source(network, roles, vertex)) mine.push_back(network.whole(network.id(vertex)));
  }
  sort_distinct(mine);
  Buffer<Prediction> best;
  std::uint64_t swept = 0;
  for_each_batch(comm, mine, kSourcesPerSweep, [&](Span<const VertexId> batch) {
    options.progress.status("predicting", fmt::format("{} vertices", swept += batch.size()));
    std::vector<Shortlist<Prediction>> lists(batch.size(), Shortlist<Prediction>(top));
    Collector collector(known, roles, Collector::Directions::distinct, batch, lists);
    scorer.sweep(batch, collector);
    const Buffer<Prediction> found = best_of_each_source(comm, kept_by<Prediction>(lists), top);
    best.insert(best.end(), found.begin(), found.end());
    return true;
  });
  return best;
}

}  // namespace residua::links
