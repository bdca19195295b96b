#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "partition/block.hpp"

namespace residua {

/// What one rank sends in one product of one vector.
struct Traffic {
  std::uint64_t entries = 0;
  std::vector<int> partners;  ///< The ranks it sends to, ascending. Each gets one message in each round.
};

/// Moves panel rows, through Tpetra's communication plans, between the ranks that hold some vertices and a
/// rank whose block names them. There they are numbered consecutively, round by round; within a round they
/// follow their holders' order, so the busiest come first and the holders read their panels in order.
///
/// A round takes an equal part of every message. There are enough that a message stays in cache.
class RowTransfer {
 public:
  /// Collective. `row_of` gives the panel row of each of the block's held vertices. The rounds fall into
  /// `stages()` equal groups, none with more than `most_stage_rows` remote vertices on any rank.
  RowTransfer(const Block& block, const RemoteVertices& remote, Span<const LocalId> row_of,
              LocalId most_stage_rows);
  RowTransfer(RowTransfer&& other) noexcept;
  RowTransfer& operator=(RowTransfer&& other) noexcept;
  ~RowTransfer();

  /// The number of each remote vertex. Only the first call has them.
  Buffer<LocalId> take_numbers() { return std::move(numbers_); }

  /// These two are the same on every rank.
  [[nodiscard]] std::size_t stages() const { return stages_; }
  [[nodiscard]] std::size_t rounds_per_stage() const { return rounds_per_stage_; }

  /// The number of a round's first remote vertex; past the last round, how many there are.
  [[nodiscard]] LocalId first_remote(std::size_t round) const { return remote_starts_[round]; }
  [[nodiscard]] LocalId remote_count() const { return remote_starts_.back(); }

  /// The held rows that take part in a round. A row appears once for each rank that names it.
  [[nodiscard]] Span<const LocalId> held_rows(std::size_t round) const;

  [[nodiscard]] const Traffic& traffic_from_holders() const { return from_holders_; }
  [[nodiscard]] const Traffic& traffic_to_holders() const { return to_holders_; }

  /// Collective. Moves one round's rows: `held` has one for each of `held_rows(round)`, and `remote` one for
  /// each of the round's remote vertices.
  void from_holders(std::size_t round, const void* held, void* remote, std::size_t row_bytes) const;
  void to_holders(std::size_t round, const void* remote, void* held, std::size_t row_bytes) const;

 private:
  struct Plan;
  void plan_rounds(const Communicator& comm, const Exchange& requests, const Buffer<LocalId>& requested);

  std::size_t stages_ = 0;
  std::size_t rounds_per_stage_ = 0;
  std::vector<Plan> plans_;
  std::vector<LocalId> remote_starts_ = {0};
  std::vector<std::size_t> held_starts_ = {0};
  Buffer<LocalId> held_rows_;
  Buffer<LocalId> numbers_;
  Traffic from_holders_;
  Traffic to_holders_;
};

}  // namespace residua
