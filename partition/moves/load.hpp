#pragma once

#include <cstdint>
#include <vector>

#include "core/communicator.hpp"
#include "core/span.hpp"
#include "partition/moves/board.hpp"

namespace residua {

/// The amount of one thing, nonzeros or vector entries, in each part, and the prices that keep it even. The
/// prices are the multipliers of an augmented Lagrangian, in entries of volume for each unit of load. All
/// ranks hold the same values.
class Load {
 public:
  /// `amounts` are sums over the ranks. `grain` is what a typical vertex weighs.
  Load(const Board& board, std::vector<std::int64_t> amounts, double imbalance, double grain);

  /// Adds what the ranks have moved in and out of each part, and adjusts the prices.
  void update(Span<const std::int64_t> changes);

  /// From now on no part counts on what may leave it, and a part over the limit grows dearer fast.
  void tighten() { tight_ = true; }

  /// By what share of the limit the fullest part exceeds it.
  [[nodiscard]] double overload() const { return largest_ > limit_ ? largest_ / limit_ - 1 : 0; }

  /// The share of the `arriving` load that a part can take, if `leaving` goes.
  [[nodiscard]] float admitted(std::size_t part, std::int64_t arriving, std::int64_t leaving) const;

  /// A square table with a row of `board.lines` prices for each line: those of the cells where other lines
  /// cross it.
  [[nodiscard]] const float* prices() const { return prices_.data(); }

 private:
  Board board_;
  std::vector<std::int64_t> amounts_;
  double grain_;
  double limit_;
  double target_;  ///< A little under the limit, so that the amounts can waver around it.
  double slack_;
  double largest_ = 0;
  bool tight_ = false;
  std::vector<double> multipliers_;
  std::vector<float> prices_;
};

}  // namespace residua
