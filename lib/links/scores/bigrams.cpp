#include <algorithm>
#include <optional>

#include "links/predictions.hpp"
#include "links/queries.hpp"
#include "links/scores/families.hpp"
#include "links/shortlist.hpp"

namespace residua::links {
namespace {

constexpr std::size_t kLanes = 64;

/// Collects the vertices most like each source. Each side of a bipartite graph has a list of its own, whose
/// neighbours are then on the other.
class Likest : public SweepSink {
 public:
  Likest(const Network& network, Span<const VertexId> sources, const BigramOptions& options)
      : network_(network),
        sources_(sources),
        options_(options),
        lists_(2 * sources.size(), Shortlist<Prediction>(options.similar)) {}

  bool take(std::size_t source, VertexId target, Score score) override {
    if (network_.whole(target) == sources_[source]) return true;
    largest_error_ = std::max(largest_error_, score.error);
    if (options_.add_base) base_.push_back({target, source, score.value});
    const std::size_t list = 2 * source + (is_target(target) ? 1 : 0);
    const Entry entry{list, settled(score).value, target, score.value};
    const std::optional<Prediction>& bar = lists_[list].bar();
    if (bar && entry.key < bar->score.value) return true;
    entries_.push_back(entry);
    lists_[list].add({{list, target}, {entry.key, 0}});
    return true;
  }

  /// Collective. What each chosen vertex counts for, in the role that its links leave by. Those that tie at
  /// the cut share the places that are left, which is the mean over all ways to break the tie.
  Buffer<Amount> chosen() {
    const std::vector<double> cuts = find_cuts();
    std::vector<std::uint64_t> above(cuts.size());
    std::vector<std::uint64_t> tied(cuts.size());
    for (const Entry& entry : entries_) {
      above[entry.list] += entry.key > cuts[entry.list] ? 1 : 0;
      tied[entry.list] += entry.key == cuts[entry.list] ? 1 : 0;
    }
    network_.comm().sum_each(above);
    network_.comm().sum_each(tied);
    Buffer<Amount> amounts;
    for (const auto& [list, key, vertex, value] : entries_) {
      if (key < cuts[list]) continue;
      const double share = key > cuts[list] ? 1
                                            : static_cast<double>(options_.similar - above[list]) /
                                                  static_cast<double>(tied[list]);
      amounts.push_back({network_.onward(vertex), list / 2, share * (options_.weighted ? value : 1)});
    }
    return amounts;
  }

  /// Collective. What the errors of the base's scores can add up to in one sum.
  [[nodiscard]] double error() const {
    const std::size_t terms = (options_.weighted ? options_.similar : 0) + (options_.add_base ? 1 : 0);
    return static_cast<double>(terms) * network_.comm().max(largest_error_);
  }

  /// The base's scores, if they are to be added.
  [[nodiscard]] const Buffer<Amount>& base() const { return base_; }

 private:
  struct Entry {
    std::size_t list;
    double key;  ///< The value, settled.
    VertexId vertex;
    double value;
  };

  /// Collective. The key in the last place of each list; minus infinity for one that is not full.
  std::vector<double> find_cuts() {
    const Communicator& comm = network_.comm();
    std::vector<double> cuts(lists_.size(), -kInfinity);
    std::vector<std::size_t> places(lists_.size());
    for (const auto& [pair, score] :
         comm.gather_all(best_of_each_source(comm, kept_by<Prediction>(lists_), options_.similar))) {
      if (++places[pair.source] == options_.similar) cuts[pair.source] = score.value;
    }
    return cuts;
  }

  const Network& network_;
  Span<const VertexId> sources_;
  const BigramOptions& options_;
  std::vector<Shortlist<Prediction>> lists_;
  Buffer<Entry> entries_;  ///< Those that were among the best, or tied with them, when they came.
  Buffer<Amount> base_;
  double largest_error_ = 0;
};

class BigramScorer : public SourceScorer {
 public:
  BigramScorer(OwnedScorer base, const ScoreOptions& options)
      : SourceScorer(base->shared_network(), kLanes, options.progress),
        base_(std::move(base)),
        options_(options.bigrams) {}

  [[nodiscard]] bool symmetric() const override { return false; }
  [[nodiscard]] std::uint64_t products() const override { return base_->products(); }

 protected:
  void solve(Span<const Pair> starts) override {
    std::vector<VertexId> sources;
    for (const Pair start : starts) sources.push_back(start.source);
    Likest likest(network(), sources, options_);
    base_->sweep(sources, likest);
    sums_ = pass_to_neighbours(network(), likest.chosen(), false);
    sums_.insert(sums_.end(), likest.base().begin(), likest.base().end());
    sums_ = add_up(comm(), std::move(sums_));
    error_ = likest.error();
  }

  [[nodiscard]] Score at(std::size_t lane, LocalId target) const override {
    const Amount wanted{network().id(target), lane, 0};
    const auto found = std::lower_bound(sums_.begin(), sums_.end(), wanted);
    return {found == sums_.end() || wanted < *found ? 0 : found->value, error_};
  }

  void offer_lanes(std::size_t first, std::size_t /*count*/, SweepSink& sink) const override {
    for (const Amount& sum : sums_) {
      if (sum.value != 0) sink.take(first + sum.query, sum.source, {sum.value, error_});
    }
  }

 private:
  OwnedScorer base_;
  BigramOptions options_;
  Buffer<Amount> sums_;
  double error_ = 0;
};

}  // namespace

OwnedScorer with_bigrams(OwnedScorer base, const ScoreOptions& options) {
  return std::make_unique<BigramScorer>(std::move(base), options);
}

}  // namespace residua::links
