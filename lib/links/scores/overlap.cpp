#include <cmath>
#include <optional>
#include <unordered_map>

#include "core/merging.hpp"
#include "links/scores/families.hpp"
#include "links/walks/best_ends.hpp"
#include "links/walks/two_steps.hpp"

namespace residua::links {
namespace {

/// Entries of other ranks' rows that are held at once, at most.
constexpr double kEntriesPerRound = 1 << 22;

/// A sweep does not list a step that has this many entries, and this many times those of the shorter ones.
constexpr std::uint64_t kLongStep = 256;
constexpr std::uint64_t kLongerBy = 4;

/// Sums over the common neighbours of a pair: of the two weights' product and the neighbour's factor, or for
/// Jaccard of the lesser weight.
class OverlapScorer : public Scorer {
 public:
  OverlapScorer(const SharedNetwork& graph, Overlap overlap)
      : Scorer(graph),
        jaccard_(overlap == Overlap::jaccard),
        factors_(graph->by_owned([&](LocalId vertex) { return factor_of(overlap, vertex); })) {
    graph->halo().extend(factors_);
  }

  void sweep(Span<const VertexId> sources, SweepSink& sink) override {
    if (!walks_) {
      walks_.emplace(network(), Buffer<double>(factors_.begin(), factors_.begin() + network().owned()));
      sums_.emplace(walks_->ends());
      strengths_ = network().by_owned([&](LocalId vertex) { return network().strength(vertex); });
      best_.emplace(network(), *walks_, jaccard_);
    }
    const std::vector<double> strengths = share_values(network(), strengths_, sources);
    const std::vector<Share> rows = walks_->follow(sources, 0, steps_);
    for (std::size_t source = 0; source < sources.size(); ++source) {
      const std::vector<BestEnds::Multiple> unlisted = add_walks(rows[source]);
      best_->offer({source, strengths[source]}, *sums_, unlisted, sink);
      sums_->clear();
    }
  }

  Buffer<double> bounds() override {
    if (jaccard_) return Buffer<double>(network().owned(), 1.0);
    // A neighbour with one link leads only back.
    const auto most_through = [&](LocalId vertex) {
      return network().whole_degree(vertex) < 2
                 ? 0
                 : factors_[vertex] * network().heaviest_link(network().onward_vertex(vertex));
    };
    return network().sum_over_neighbours(network().by_owned(most_through), true);
  }

 protected:
  Scores compute(const Pairs& pairs, OwnLink own) override {
    const AnchoredPairs anchored(
        network(), pairs, network().by_owned([&](LocalId vertex) { return network().degree(vertex); }));
    Scores scores(anchored.arrivals(), Score{0, 0});
    const Span<const AnchoredPairs::Item> items = anchored.items();
    marks_.resize(factors_.size() + 1, 0.0);
    for_each_run(
        comm(), items.size(), kEntriesPerRound,
        [&](std::size_t item) { return network().degree(items[item].anchor); },
        [&](std::size_t first, std::size_t last) {
          sum_overlaps(items.subspan(first, last - first), scores);
        });
    move_marks(kAbsent);
    scores = anchored.send_back(std::move(scores));
    if (jaccard_) divide_by_unions(pairs, own, scores);
    return scores;
  }

 private:
  [[nodiscard]] double factor_of(Overlap overlap, LocalId vertex) const {
    if (network().whole_degree(vertex) < 2) return 1;
    if (overlap == Overlap::adamic_adar) return 1 / std::log(network().whole_degree(vertex));
    return overlap == Overlap::resource_allocation ? 1 / network().whole_strength(vertex) : 1;
  }

  LongList& list_of(const TwoSteps::Step& step) {
    const double* weights = walks_->entry_weights();
    const Span<const LocalId> ends(walks_->entry_ends() + step.first, step.last - step.first);
    return lists_.try_emplace(step.first, ends, weights == nullptr ? nullptr : weights + step.first)
        .first->second;
  }

  /// Adds up a source's steps, but for the longest, which it returns.
  std::vector<BestEnds::Multiple> add_walks(Share row) {
    const auto length = [](const TwoSteps::Step& step) { return step.last - step.first; };
    SparseSums& sums = *sums_;
    const BestEnds& best = *best_;
    const auto add = [&](const TwoSteps::Step step) {
      walks_->for_each_end(step,
                           [&](LocalId end, double weight) { sums.add(end, best.term(step.value, weight)); });
    };
    std::vector<TwoSteps::Step> longer;
    for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
      walks_->prefetch_after(steps_, entry);
      if (length(steps_[entry]) < kLongStep) {
        add(steps_[entry]);
      } else {
        longer.push_back(steps_[entry]);
      }
    }
    std::sort(longer.begin(), longer.end(),
              [&](const auto& a, const auto& b) { return length(a) < length(b); });
    std::vector<BestEnds::Multiple> unlisted;
    for (const TwoSteps::Step& step : longer) {
      if (length(step) < kLongerBy * sums.touched().size()) {
        add(step);
      } else {
        unlisted.push_back({&list_of(step), step.value});
      }
    }
    return unlisted;
  }

  /// Leaves marks on the neighbours of this owned vertex alone.
  void move_marks(LocalId anchor) {
    const Adjacency& adjacency = network().adjacency();
    const auto place = [&](LocalId vertex) {
      return network().directed() ? network().find_whole(network().id(vertex)) : vertex;
    };
    if (marked_ != kAbsent) {
      for (const LocalId vertex : adjacency.row(marked_)) marks_[place(vertex)] = 0;
    }
    marked_ = anchor;
    if (anchor == kAbsent) return;
    for (std::uint64_t entry = adjacency.offsets[anchor]; entry < adjacency.offsets[anchor + 1]; ++entry) {
      const LocalId vertex = adjacency.columns[entry];
      marks_[place(vertex)] = adjacency.weight(entry) * factors_[vertex];
    }
  }

  /// `weights` is null for a row without any.
  [[nodiscard]] double sum_marks(Span<const LocalId> row, const double* weights) const {
    double sum = 0;
    if (weights == nullptr) {
      for (const LocalId vertex : row) sum += marks_[vertex];
      return sum;
    }
    for (std::size_t entry = 0; entry < row.size(); ++entry) {
      sum += jaccard_ ? std::min(marks_[row[entry]], weights[entry]) : marks_[row[entry]] * weights[entry];
    }
    return sum;
  }

  /// Collective. Sets `places` to where the marks of the rows' entries are.
  RowCopies fetch_other_rows(Span<const VertexId> vertices, Buffer<LocalId>& places) const {
    RowCopies rows = fetch_rows(network(), vertices);
    network().finder().find_all(rows.ids, places);
    for (std::size_t entry = 0; entry < places.size(); ++entry) {
      if (network().directed()) places[entry] = network().find_whole(rows.ids[entry]);
      places[entry] = std::min(places[entry], static_cast<LocalId>(marks_.size() - 1));
    }
    return rows;
  }

  /// Collective. Rows that are here, and name their neighbours as the marks do, are read in place.
  void sum_overlaps(Span<const AnchoredPairs::Item> items, Scores& scores) {
    constexpr std::size_t kLookAhead = 8;
    const Adjacency& adjacency = network().adjacency();
    std::vector<Share> in_place(items.size());
    std::vector<VertexId> wanted;
    for (std::size_t item = 0; item < items.size(); ++item) {
      const LocalId other = network().directed() ? kAbsent : network().find_owned(items[item].other);
      if (other == kAbsent) {
        wanted.push_back(items[item].other);
      } else {
        in_place[item] = {adjacency.offsets[other], adjacency.offsets[other + 1]};
      }
    }
    Buffer<LocalId> places;
    const RowCopies fetched = fetch_other_rows(wanted, places);
    for (std::size_t item = 0, next = 0; item < items.size(); ++item) {
      __builtin_prefetch(adjacency.columns.data() +
                         in_place[std::min(item + kLookAhead, items.size() - 1)].first);
      if (items[item].anchor != marked_) move_marks(items[item].anchor);
      const bool here = in_place[item].size() > 0;
      const Share row = here ? in_place[item] : fetched.rows[next++];
      const double* weights = here ? adjacency.weights.data() : fetched.weights.data();
      scores[items[item].place].value =
          sum_marks({(here ? adjacency.columns : places).data() + row.first, row.size()},
                    network().graph().weighted ? weights + row.first : nullptr);
    }
  }

  /// Collective.
  void divide_by_unions(const Pairs& pairs, OwnLink own, Scores& scores) const {
    const Pairs related = select_pairs(pairs, [&](std::size_t pair) { return scores[pair].value > 0; });
    const AtEnds<double> strengths = ask_ends(comm(), related, [&](Pair pair) {
      return network().strength(network().find_owned(pair.source)) -
             (own == OwnLink::left_out ? network().weight_of(pair) : 0);
    });
    std::size_t next = 0;
    for (Score& score : scores) {
      if (!(score.value > 0)) continue;
      score.value /= std::max(score.value, strengths.source[next] + strengths.target[next] - score.value);
      ++next;
    }
  }

  bool jaccard_;
  Buffer<double> factors_;  ///< By local id.
  Buffer<double> marks_;    ///< By local id, and one that stays 0 for absent vertices.
  LocalId marked_ = kAbsent;

  // For sweeps.
  std::optional<TwoSteps> walks_;
  std::optional<SparseSums> sums_;
  Buffer<TwoSteps::Step> steps_;
  Buffer<double> strengths_;
  std::optional<BestEnds> best_;
  std::unordered_map<std::uint64_t, LongList> lists_;  ///< By the first entry of a step.
};

}  // namespace

OwnedScorer overlap_scorer(const Evidence& evidence, const ScoreOptions& /*options*/, Overlap overlap) {
  return std::make_unique<OverlapScorer>(evidence.network, overlap);
}

}  // namespace residua::links
