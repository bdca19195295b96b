#include <cmath>
#include <optional>

#include "core/merging.hpp"
#include "links/scores/families.hpp"
#include "links/walks/overlap_sweep.hpp"

namespace residua::links {
namespace {

/// Entries of other ranks' rows that are held at once, at most.
constexpr double kEntriesPerRound = 1 << 22;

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
    if (!sweep_)
      sweep_.emplace(network(), Buffer<double>(factors_.begin(), factors_.begin() + network().owned()),
                     jaccard_);
    sweep_->sweep(sources, sink);
  }

  [[nodiscard]] bool sweeps_one_way() const override { return !jaccard_; }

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
  std::optional<OverlapSweep> sweep_;
};

}  // namespace

OwnedScorer overlap_scorer(const Evidence& evidence, const ScoreOptions& /*options*/, Overlap overlap) {
  return std::make_unique<OverlapScorer>(evidence.network, overlap);
}

}  // namespace residua::links
