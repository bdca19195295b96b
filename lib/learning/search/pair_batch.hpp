#pragma once

#include <array>
#include <memory>

#include "learning/search/database.hpp"

namespace residua::learning {

/// Evaluates joins for a few thousand pairs on each rank. All but the accessors are collective.
///
/// A join between a pair's ends is followed from both, and meets where the least work is expected. The last
/// step of any other is counted or looked up, not followed. So a very common value seldom has its rows read.
/// Where a step would still read more than `kRowsRead` for one vertex, beyond two for each entity that it
/// starts from, it reads a sample of about that many, and the result is an estimate.
///
/// No join sees a pair's own link, or the rows through which an echo joins its ends.
class PairBatch {
 public:
  static constexpr std::size_t kMostPairs = 2048;
  static constexpr double kRowsRead = 512;

  PairBatch(Database& database, const std::vector<Chain>& echoes, Span<const links::Pair> pairs);

  /// The join's rows for each pair; and then, if pairs are unordered, for each turned round.
  [[nodiscard]] Buffer<Tally> tallies(const Join& join);

  /// Calls `visit(pair, reached)` with where a join's chain leads; with `both_ends`, from both of an
  /// unordered pair.
  template <class Visit>
  void for_each_ending(const Join& join, bool both_ends, const Visit& visit) {
    const std::shared_ptr<const Reach> found = reach(join.from_target, join.chain);
    for (std::size_t pair = 0; pair < ends_.size(); ++pair) {
      for (const bool target : {false, true}) {
        if (target != join.from_target && !both_ends) continue;
        for (const Reached& item : found->lists[root_of(pair, target)]) visit(pair, item);
      }
    }
  }

 private:
  /// Rows that one pair must not see.
  struct Hidden {
    std::size_t pair;
    Step step;
    links::Pair row;
    float count;

    [[nodiscard]] auto key() const { return std::tie(pair, step, row); }
  };

  /// Where chains start. Pairs that hide nothing share the root of a vertex.
  struct Root {
    Entity vertex;
    Span<const Hidden> hidden;
  };

  /// Where a chain leads from each root.
  struct Reach {
    ReachedLists lists;
    Buffer<double> rates;  ///< The share of all entities, from the lowest, that a list covers.

    /// Fills in the next two, for a chain that goes on from here.
    void number();

    Buffer<Entity> entities;  ///< The distinct ones.
    Buffer<LocalId> numbers;  ///< By item: its place among those.
  };

  void hide(Step step, const links::Pairs& rows, const Buffer<std::size_t>& pairs);
  void hide_shared(const Chain& echo);
  void plant_roots();
  [[nodiscard]] std::size_t root_of(std::size_t pair, bool target) const {
    return ends_[pair][target ? 1 : 0];
  }
  [[nodiscard]] const std::vector<Root>& roots(bool target) const {
    return roots_[target && !unordered_ ? 1 : 0];
  }

  std::shared_ptr<Reach> reach(bool target, const Chain& chain);
  [[nodiscard]] Buffer<Relation::Size> look_ahead(bool target, Reach& from, Step step);
  [[nodiscard]] Reach follow(bool target, Reach& from, Step step);
  [[nodiscard]] Buffer<Tally> tallies_by_root(const Join& join);
  [[nodiscard]] std::ptrdiff_t meeting_place(const Chain& chain);

  Database& database_;
  bool unordered_;
  links::Pairs pairs_;  ///< Of entities.
  std::vector<Hidden> hidden_;
  std::array<std::vector<Root>, 2> roots_;
  std::vector<std::array<std::size_t, 2>> ends_;
  std::map<std::pair<bool, Chain>, std::shared_ptr<Reach>> kept_;
  std::size_t items_kept_ = 0;
};

/// Collective. A column for each feature, with a value for each of this rank's pairs: the aggregate x as
/// sign(x) ln(1 + |x|), or 0 without rows. For an unordered pair it is the mean of both directions.
std::vector<Buffer<float>> join_values(Database& database, const std::vector<Chain>& echoes,
                                       const std::vector<JoinFeature>& features,
                                       Span<const links::Pair> pairs);

}  // namespace residua::learning
