#pragma once

#include <cstddef>
#include <optional>
#include <unordered_map>
#include <vector>

#include "links/scorer.hpp"
#include "links/walks/hub_walks.hpp"
#include "links/walks/walk_sample.hpp"

namespace residua::links {

/// Sums over the walks of up to four steps between the ends of a pair, which meet in the middle: the two-step
/// sums of the busier end are made once for all its pairs, and the other end's walks look them up. Each rank
/// does that for the middles that it owns. Walks that start or end by way of a hub are not followed, but
/// left to `sum_hub_walks`. A pair goes only to the ranks that its walks reach. Where many of the pairs are
/// links, `sum_link_walks` takes those.
///
/// Where that is more than `exact_work`, a pair with many walks takes a sample of those of four steps, which
/// grows until the standard error is small enough. Pairs with few walks stay exact. So do those whose walks
/// seldom meet: the anchor then remembers the few that do.
class ShortWalks {
 public:
  static constexpr std::size_t kLongest = 4;

  /// Collective. Refers to `network`.
  ShortWalks(const Network& network, Damping damping, const ScoreOptions& options);

  /// Collective.
  Scores sum(const Pairs& pairs, OwnLink own, std::size_t length);

 private:
  struct Task {
    Pair pair;  ///< The anchor first.
    std::uint32_t place;
    std::uint32_t other_degree;  ///< In both roles.
    float walks;                 ///< Of one and two steps from the other end.
    float samples;               ///< How many of them to draw; 0 for all.
    double mass;  ///< If it draws: the values of those steps, times their entries on all ranks.
  };
  /// A task as the ranks get it that have a part in it.
  struct Turn : Task {
    double weight;  ///< Of the pair's link; 0 if it has none.
    std::uint32_t anchor_query;
  };
  /// A rank's part of a task's result; all of them add up.
  struct Part {
    double sum = 0;
    double two_steps = 0;  ///< The part of the sum that walks of two steps make.
    double variance = 0;
    double meetings = 0;  ///< Sampled walks that met one of the anchor.

    void operator+=(const Part& other) {
      sum += other.sum;
      two_steps += other.two_steps;
      variance += other.variance;
      meetings += other.meetings;
    }
  };

  Scores sum_by_pair(const Pairs& pairs, OwnLink own, std::size_t length);
  void choose_hubs(std::size_t pairs);
  Buffer<Task> plan(const AnchoredPairs& anchored);
  [[nodiscard]] double samples_needed(const Task& task, const Part& part) const;
  void weigh_samples(Buffer<Task>& tasks);
  Buffer<Task> run_pass(const Buffer<Task>& tasks, Scores& scores);
  [[nodiscard]] std::uint32_t queries_per_rank() const;
  [[nodiscard]] std::size_t end_of_round(const Buffer<Task>& tasks, std::size_t first) const;
  std::vector<Part> run_round(Span<const Task> tasks);
  void move_anchor(Share row);
  Part meet(const Turn& task, Share row);
  void leave_out(const Turn& task);
  [[nodiscard]] double sum_at_ends(const TwoSteps::Step& step);
  void remember_meetings(Share row);
  [[nodiscard]] double sum_longest(Share row);
  void sample_longest(Share row, double rate, Part& part);

  const Network& network_;
  Damping damping_;
  ScoreOptions options_;
  TwoSteps walks_;
  Buffer<double> end_factors_;  ///< By end.

  OwnLink own_ = OwnLink::kept;
  std::size_t length_ = kLongest;
  Hubs hubs_;
  /// By owned vertex: its walks of one and two steps, but for those past hubs.
  std::optional<Buffer<double>> loads_;
  Buffer<HubPart> hub_parts_;  ///< By `Task::place`, if there are hubs.
  SparseSums sums_;            ///< The anchor's two-step sums, damped at their ends.
  Buffer<TwoSteps::Step> steps_;
  std::vector<std::pair<LocalId, double>> changed_;  ///< Sums as they were before a link was left out.

  // Once a sum has needed samples.
  std::optional<WalkSample> sample_;
  /// For long steps, by their first entry: where in `meetings_` the ends are at which the anchor has a sum.
  std::unordered_map<std::uint64_t, Share> remembered_;
  std::vector<std::pair<LocalId, double>> meetings_;
};

}  // namespace residua::links
