#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "core/exchange.hpp"
#include "core/ids.hpp"

namespace residua {

/// What one rank sends in one product of one vector.
struct Traffic {
  std::uint64_t entries = 0;
  std::vector<int> partners;  ///< The ranks it sends to, ascending. Each gets one message in each round.
};

/// A fixed pattern that copies chosen rows of a panel into a landing area on other ranks, through Tpetra's
/// communication plans. Long messages go in rounds, whose packed rows stay in cache.
class RowTransfer {
 public:
  /// Collective. `rows` lists the rows to send, grouped by destination as in `pattern`. Sets `landing` to the
  /// row of the landing area for each item that this rank receives in `pattern`. Rows land in their sender's
  /// order, so its busiest rows stay together.
  RowTransfer(const Communicator& comm, const Exchange& pattern, Buffer<LocalId> rows,
              Buffer<LocalId>& landing);
  RowTransfer(RowTransfer&& other) noexcept;
  RowTransfer& operator=(RowTransfer&& other) noexcept;
  ~RowTransfer();

  /// The rows of this rank's landing area.
  [[nodiscard]] std::size_t landing_rows() const { return landing_rows_; }
  [[nodiscard]] const Traffic& traffic() const { return traffic_; }

  /// Collective. A row takes a power of two from 4 to `kLargestRowBytes` bytes.
  void run(const void* panel, void* landing_area, std::size_t row_bytes) const;

  static constexpr std::size_t kLargestRowBytes = 128;

 private:
  struct Round;
  std::vector<Round> rounds_;
  Buffer<LocalId> rows_;  ///< Round by round, and by destination within a round.
  std::size_t landing_rows_ = 0;
  Traffic traffic_;
  mutable Buffer<char> packed_;
};

}  // namespace residua
