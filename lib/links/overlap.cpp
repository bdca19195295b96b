#include <cmath>
#include <optional>
#include <unordered_map>

#include "links/families.hpp"
#include "links/merging.hpp"
#include "links/two_steps.hpp"

namespace residua::links {
namespace {

/// Entries of other ranks' rows that are held at once, at most.
constexpr double kEntriesPerRound = 1 << 22;

/// A sweep looks ends up in a step that has this many entries, and this many times those of the shorter ones.
constexpr std::uint64_t kLongStep = 1024;
constexpr std::uint64_t kLookUpCost = 16;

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
      for (LocalId end = 0; jaccard_ && end < walks_->ends(); ++end) {
        end_strengths_.push_back(network().strength(network().find_owned(walks_->target_of(end))));
      }
    }
    const std::vector<double> strengths = share_values(network(), strengths_, sources);
    RowCopies rows = share_rows(network(), sources);
    walks_->follow(rows, steps_);
    for (std::size_t source = 0; source < sources.size(); ++source) {
      const double least = sink.least(source);
      add_walks(rows.rows[source], jaccard_ ? least * strengths[source] : least);
      for (const LocalId end : sums_->touched()) {
        double value = (*sums_)[end];
        if (jaccard_) value /= strengths[source] + end_strengths_[end] - value;
        if (value >= least) sink.take(source, walks_->target_of(end), {value, 0});
      }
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

  [[nodiscard]] double term(double value, double weight) const {
    return jaccard_ ? std::min(value, weight) : value * weight;
  }

  /// The largest weight of a long step's entries.
  double heaviest(const TwoSteps::Step& step) {
    const double* weights = walks_->entry_weights();
    if (weights == nullptr) return 1;
    double& known = heaviest_[step.first];
    if (known == 0) known = *std::max_element(weights + step.first, weights + step.last);
    return known;
  }

  /// Ends that only hubs lead to are not listed, while those hubs together add less than `least`.
  void add_walks(Share row, double least) {
    std::uint64_t short_entries = 0;
    for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
      const std::uint64_t length = steps_[entry].last - steps_[entry].first;
      short_entries += length < kLongStep ? length : 0;
    }
    SparseSums& sums = *sums_;
    std::vector<TwoSteps::Step> hubs;
    for (std::uint64_t entry = row.first; entry < row.last; ++entry) {
      walks_->prefetch_after(steps_, entry);
      const TwoSteps::Step step = steps_[entry];
      if (step.last - step.first >= std::max(kLongStep, kLookUpCost * short_entries)) {
        if (const double most = term(step.value, heaviest(step)); most < least) {
          least -= most;
          hubs.push_back(step);
          continue;
        }
      }
      walks_->for_each_end(step,
                           [&](LocalId end, double weight) { sums.add(end, term(step.value, weight)); });
    }
    const LocalId* ends = walks_->entry_ends();
    const double* weights = walks_->entry_weights();
    for (const TwoSteps::Step& hub : hubs) {
      for (const LocalId end : sums.touched()) {
        const LocalId* found = std::lower_bound(ends + hub.first, ends + hub.last, end);
        if (found != ends + hub.last && *found == end)
          sums[end] += term(hub.value, weights == nullptr ? 1 : weights[found - ends]);
      }
    }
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
  Buffer<double> end_strengths_;
  std::unordered_map<std::uint64_t, double> heaviest_;  ///< By the first entry of a step.
};

}  // namespace

OwnedScorer overlap_scorer(const Evidence& evidence, const ScoreOptions& /*options*/, Overlap overlap) {
  return std::make_unique<OverlapScorer>(evidence.network, overlap);
}

}  // namespace residua::links
