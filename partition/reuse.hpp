#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "partition/known_parts.hpp"
#include "partition/payoff.hpp"

namespace residua {

enum class ReuseAction { made, kept, repaired, remade };

std::string_view name_of(ReuseAction action);

/// What became of the partition when it met a graph.
struct ReuseStep {
  ReuseAction action = ReuseAction::made;
  std::uint64_t new_vertices = 0;
  /// By what share the volume, relative to a random partition's, had risen above a fresh partition's.
  double drift = 0;
  LayoutCost cost;  ///< After the action.
};

/// What a better partition is worth.
struct Horizon {
  double products = 0;
  MachineModel machine;
};

/// Keeps one partition in use over a series of graphs that share vertex ids.
///
/// New vertices move to their neighbours. A partition that has drifted a little is repaired by greedy moves,
/// and one that has lost half of its saving, or that repairs leave far from fresh, is made again. With a
/// horizon, either happens only if it is predicted to win back its time. Without one, the caller has judged
/// the method to be worth its time, and so too the recovery of what it saved.
class PartitionKeeper {
 public:
  explicit PartitionKeeper(PartitionOptions options);
  /// Starts from a partition of an earlier graph, for any grid.
  PartitionKeeper(PartitionOptions options, KnownParts earlier);

  /// Collective.
  Parts update(const Graph& graph, const std::optional<Horizon>& horizon = std::nullopt);

  [[nodiscard]] const ReuseStep& last_step() const { return step_; }
  [[nodiscard]] const KnownParts& known() const { return known_; }
  [[nodiscard]] std::uint64_t zoltan_calls() const { return zoltan_calls_; }

 private:
  /// The volume and the balance when the partition was last worked on.
  struct Standard {
    double ratio = 1;
    double imbalance = 1;
  };

  Parts make(const Graph& graph, ReuseAction action);
  Parts maintain(const Graph& graph, const std::optional<Horizon>& horizon);
  [[nodiscard]] bool stale() const;
  Standard measure(const Graph& graph, const Parts& parts);

  PartitionOptions options_;
  KnownParts known_;
  bool started_ = false;
  bool regridded_ = false;
  Standard standard_;
  ReuseStep step_;
  std::uint64_t zoltan_calls_ = 0;
};

}  // namespace residua
