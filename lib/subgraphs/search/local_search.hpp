#pragma once

#include <array>
#include <cstddef>
#include <limits>
#include <vector>

#include "subgraphs/search/findings.hpp"
#include "subgraphs/search/greedy_order.hpp"

namespace residua {

/// One pool's search, as a machine that stops whenever it needs rows. What a pool leads to does not depend on
/// the rank that has it.
///
/// Part of an anomalous set scores badly, for the rest of it counts as a leak. So the search first follows
/// the set with the best bound, which ignores leaks, and then the set with the best merit. Merit leaves out
/// members that are weaker than the average, so last it adds those that raise the evidence.
class LocalSearch {
 public:
  /// The search gives up on a set that earlier `findings` outdo. It refers to them and to the seed.
  LocalSearch(SearchSpace& space, const Findings& findings, const Pool& seed, Clue clue,
              std::size_t max_size);

  /// The rows that the next step needs; none once the search has ended.
  [[nodiscard]] const std::vector<Slot>& pool() const { return pool_; }
  void step();

  /// The best set so far; empty if there is none.
  [[nodiscard]] const std::vector<Slot>& members() const { return best_.members; }
  [[nodiscard]] double log_evidence() const { return best_.log_evidence; }

 private:
  enum class Phase { opening, bold, careful, completing };

  struct Record {
    std::vector<Slot> members;
    double merit = -std::numeric_limits<double>::infinity();
    double log_evidence = 0;
    std::uint32_t level = 0;
  };
  struct Prefix {
    std::size_t size = 0;
    double log_evidence = 0;
  };

  void take_from_seed(std::size_t size);
  [[nodiscard]] bool is_anchor(Slot vertex) const;
  [[nodiscard]] bool is_outdone(const Record& record) const;
  [[nodiscard]] double bound_of(const Patch& patch, const Order& order, std::size_t least) const;
  [[nodiscard]] bool is_two_sets(const Patch& patch, const Order& members, std::size_t cut) const;
  [[nodiscard]] bool outgrows_pool(const Patch& patch) const;
  [[nodiscard]] std::array<Prefix, 2> best_prefixes(const Patch& patch, const Order& order) const;
  [[nodiscard]] std::array<Prefix, 2> best_extensions(const Patch& patch, const Order& order) const;
  bool split(const Patch& patch, const Order& members, std::vector<Order>& parts) const;
  void consider(const Patch& patch, const Order& order);
  void open(const Patch& patch);
  void climb(const Patch& patch);
  bool complete(const Patch& patch);
  void surround(const Record& record);
  void enter(Phase phase);
  const Record* advance(const Patch& patch);

  SearchSpace& space_;
  const Findings& findings_;
  const Pool& seed_;
  Clue clue_;
  std::size_t max_size_;
  Phase phase_ = Phase::opening;
  int rounds_ = 0;  ///< In this phase.
  std::vector<Slot> pool_;
  std::size_t start_size_ = 0;  ///< After the opening, the pool begins with a set of this size.
  Record best_;
  Record boldest_;
};

}  // namespace residua
