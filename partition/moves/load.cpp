#include "partition/moves/load.hpp"

#include <algorithm>
#include <numeric>

namespace residua {
namespace {

// Prices are for one grain of load, and excess is in units of the slack between the mean and the limit.
constexpr double kTargetShareOfSlack = 0.5;
constexpr double kLearningRate = 0.1;
constexpr double kHighestPrice = 16;
constexpr double kLeastSlackInGrains = 4;

}  // namespace

Load::Load(const Board& board, std::vector<std::int64_t> amounts, double imbalance, double grain)
    : board_(board),
      amounts_(std::move(amounts)),
      grain_(grain),
      multipliers_(board.parts),
      prices_(board.lines * board.lines) {
  const double mean =
      std::accumulate(amounts_.begin(), amounts_.end(), 0.0) / static_cast<double>(board.parts);
  limit_ = std::max(mean * imbalance, std::ceil(mean));
  target_ = mean + kTargetShareOfSlack * (limit_ - mean);
  slack_ = std::max(limit_ - mean, kLeastSlackInGrains * grain);
  update(std::vector<std::int64_t>(board.parts));
}

void Load::update(Span<const std::int64_t> changes) {
  largest_ = 0;
  for (std::size_t part = 0; part < board_.parts; ++part) {
    const auto amount = static_cast<double>(amounts_[part] += changes[part]);
    largest_ = std::max(largest_, amount);
    const double excess = std::min((amount - target_) / slack_, 1.0);
    multipliers_[part] = std::clamp(
        multipliers_[part] + kLearningRate * (tight_ && amount > limit_ ? 1 : excess), 0.0, kHighestPrice);
    const auto price = static_cast<float>(std::max(multipliers_[part] + excess, 0.0) / grain_);
    const Cell cell = board_.cell_of(part);
    prices_[cell.row * board_.lines + cell.column] = prices_[cell.column * board_.lines + cell.row] = price;
  }
}

float Load::admitted(std::size_t part, std::int64_t arriving, std::int64_t leaving) const {
  const double room =
      std::max(limit_ - static_cast<double>(amounts_[part]), 0.0) + static_cast<double>(tight_ ? 0 : leaving);
  return room >= static_cast<double>(arriving) ? 1 : static_cast<float>(room / static_cast<double>(arriving));
}

}  // namespace residua
