#include "links/predict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "core/homes.hpp"
#include "core/merging.hpp"
#include "links/queries.hpp"

namespace residua::links {
namespace {

constexpr std::size_t kSourcesPerSweep = 64;

/// Allows for the rounding of a score that has not been settled.
double just_below(double value) { return std::isfinite(value) ? value - 1e-7 * std::abs(value) : value; }

/// The best of the predictions offered, in a heap with the worst on top.
class Shortlist {
 public:
  /// 0 keeps all.
  explicit Shortlist(std::size_t most) : most_(most) {}

  /// What a prediction must come before to be of use, once that is known.
  [[nodiscard]] const std::optional<Prediction>& bar() const { return bar_; }
  [[nodiscard]] bool admits(const Prediction& prediction) const { return !bar_ || prediction < *bar_; }

  void raise_bar(const Prediction& bar) {
    if (admits(bar)) bar_ = bar;
  }

  void add(const Prediction& prediction) {
    kept_.push_back(prediction);
    if (most_ == 0) return;
    std::push_heap(kept_.begin(), kept_.end());
    if (kept_.size() > most_) {
      std::pop_heap(kept_.begin(), kept_.end());
      kept_.pop_back();
    }
    if (kept_.size() == most_) raise_bar(kept_.front());
  }

  [[nodiscard]] Buffer<Prediction>& kept() { return kept_; }

 private:
  std::size_t most_;
  std::optional<Prediction> bar_;
  Buffer<Prediction> kept_;
};

/// Puts the unlinked pairs of a sweep on one list, or on one for each source.
class Collector : public SweepSink {
 public:
  /// What becomes of the two directions of a pair.
  enum class Directions { distinct, ascending_only, merged };

  Collector(const Network& known, PairRoles roles, Directions directions, Span<const VertexId> sources,
            Span<Shortlist> lists)
      : known_(known), roles_(roles), directions_(directions), sources_(sources), lists_(lists) {}

  [[nodiscard]] double least(std::size_t source) const override {
    const std::optional<Prediction>& bar = list_of(source).bar();
    return bar ? just_below(bar->score.value) : -kInfinity;
  }

  [[nodiscard]] bool wants(std::size_t source, VertexId target, Score score) const override {
    return list_of(source).admits(prediction_of({sources_[source], target}, score));
  }

  bool take(std::size_t source, VertexId target, Score score) override {
    const Pair pair{sources_[source], target};
    const Prediction prediction = prediction_of(pair, score);
    Shortlist& list = list_of(source);
    if (!list.admits(prediction)) return false;
    const bool wanted = (target & kTargetBit) == roles_.target && known_.whole(target) != pair.source &&
                        (directions_ != Directions::ascending_only || pair.source < target);
    if (wanted && !known_.entry_of(pair.reversed())) list.add(prediction);
    return true;
  }

 private:
  [[nodiscard]] Prediction prediction_of(Pair pair, Score score) const {
    return {directions_ == Directions::distinct ? pair : pair.ascending(), settled(score)};
  }

  [[nodiscard]] Shortlist& list_of(std::size_t source) const {
    return lists_[lists_.size() == 1 ? 0 : source];
  }

  const Network& known_;
  PairRoles roles_;
  Directions directions_;
  Span<const VertexId> sources_;
  Span<Shortlist> lists_;
};

/// Whether an owned vertex stands for a source. In a directed graph, one that only receives may do so too.
bool is_source(const Network& network, PairRoles roles, LocalId vertex) {
  if (network.whole_degree(vertex) == 0) return false;
  return network.directed() ? network.find_whole(network.id(vertex)) == vertex
                            : (network.id(vertex) & kTargetBit) == roles.source;
}

/// Collective.
Buffer<Prediction> at_sources(const Communicator& comm, const Buffer<Prediction>& predictions) {
  return route_home(comm, predictions.size(), [&](std::size_t item) { return predictions[item].pair.source; })
      .send(predictions);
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

Buffer<Prediction> first_of_each_source(Span<const Prediction> sorted, std::size_t top) {
  Buffer<Prediction> first;
  for (std::size_t item = 0; item < sorted.size(); ++item) {
    if (top == 0 || item < top || sorted[item - top].pair.source != sorted[item].pair.source)
      first.push_back(sorted[item]);
  }
  return first;
}

Buffer<Prediction> predict_overall(Scorer& scorer, const Network& known, std::size_t top,
                                   const ScoreOptions& options) {
  using Directions = Collector::Directions;
  const Network& network = scorer.network();
  const Communicator& comm = network.comm();
  const PairRoles roles(known.graph().kind, options.sides);
  const Directions directions = !roles.unordered()   ? Directions::distinct
                                : scorer.symmetric() ? Directions::ascending_only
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

  Shortlist list(directions == Directions::merged ? 2 * top : top);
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
    std::vector<Shortlist> lists(batch.size(), Shortlist(top));
    Collector collector(known, roles, Collector::Directions::distinct, batch, lists);
    scorer.sweep(batch, collector);
    Buffer<Prediction> found;
    for (Shortlist& list : lists) found.insert(found.end(), list.kept().begin(), list.kept().end());
    found = at_sources(comm, found);
    std::sort(found.begin(), found.end(), BySource());
    found = first_of_each_source(found, top);
    best.insert(best.end(), found.begin(), found.end());
    return true;
  });
  return best;
}

}  // namespace residua::links
