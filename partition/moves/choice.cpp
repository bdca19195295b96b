#include "partition/moves/choice.hpp"

#include <array>
#include <cmath>
#include <cstring>

// Highway includes this file again for each instruction set. Sixteen counts fill a 128-bit vector, so the
// widest sets would add nothing.
#define RESIDUA_NEEDLESS_TARGETS HWY_AVX3
#include "core/instruction_sets.hpp"
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "partition/moves/choice.cpp"
#include <hwy/foreach_target.h>
#include <hwy/highway.h>

HWY_BEFORE_NAMESPACE();
namespace residua::HWY_NAMESPACE {  // NOLINT(readability-identifier-naming)
namespace {

namespace hn = hwy::HWY_NAMESPACE;

constexpr std::size_t kChunk = Board::kChunk;
constexpr float kWhole = 255;             // One entry of volume, in the table of bytes.
constexpr std::size_t kNetsPerSum = 256;  // So many bytes add up within 16 bits.
constexpr float kInertia = 0.01F;         // A move must gain this much.

using Sums = std::array<std::uint16_t, kChunk>;

/// Works out one vertex's cost in every line.
class Chooser {
 public:
  Chooser(const Position& position, double softness)
      : position_(position),
        board_(position.board),
        costs_(board_.lines),
        neighbours_(board_.lines),
        met_(board_.lines) {
    for (std::size_t pins = 0; pins < kChunk; ++pins) {
      joining_[pins] = static_cast<std::uint8_t>(std::lround(kWhole * std::pow(softness, pins)));
    }
  }

  HWY_INLINE Cell choose(const Batch::Member& member, const LocalId* nets, Cell from) {
    add_volume(nets, std::size_t{member.degree} + 1, from);
    if (!board_.whole_rows) add_spread_nonzeros(member, from);
    const float held = board_.whole_rows ? static_cast<float>(member.degree) : 0;
    Cell to = from;
    const std::size_t rows = std::min(board_.rows, board_.parts - board_.part_at(0, from.column));
    to.row = cheapest(0, rows, from.row, from.column, held);
    const bool last_is_open = board_.part_at(to.row, board_.end_column() - 1) < board_.parts;
    to.column = cheapest(board_.first_column, board_.end_column() - (last_is_open ? 0 : 1), from.column,
                         to.row, held);
    return to;
  }

 private:
  HWY_INLINE void add_volume(const LocalId* nets, std::size_t count, Cell from) {
    for (std::size_t line = 0; line < board_.lines; line += kChunk) {
      std::array<float, kChunk> costs{};
      for (std::size_t first = 0; first < count; first += kNetsPerSum) {
        const Sums sums = sum_joining({nets + first, std::min(count - first, kNetsPerSum)}, line, from);
        for (std::size_t index = 0; index < kChunk; ++index)
          costs[index] += static_cast<float>(sums[index]) * (1 / kWhole);
      }
      std::memcpy(costs_.data() + line, costs.data(), sizeof(costs));
    }
  }

  /// The cost of joining each of the lines from `line` on, over some nets, once the vertex has left `from`.
  HWY_INLINE Sums sum_joining(Span<const LocalId> nets, std::size_t line, Cell from) const {
    Sums sums{};
#if HWY_TARGET == HWY_SCALAR
    for (const LocalId net : nets) {
      for (std::size_t index = 0; index < kChunk; ++index) {
        const std::size_t self = line + index == from.row || line + index == from.column ? 1 : 0;
        sums[index] += joining_[std::min(position_.counts.net(net)[line + index] - self, kChunk - 1)];
      }
    }
#else
    const hn::FixedTag<std::uint8_t, kChunk> bytes;
    const hn::FixedTag<std::uint16_t, Board::kLanes> shorts;
    const hn::Half<decltype(bytes)> half;
    const auto is_line = [&](std::size_t own) {
      return hn::Eq(hn::Iota(bytes, 0),
                    hn::Set(bytes, static_cast<std::uint8_t>(std::min(own - line, kChunk))));
    };
    const auto minus_self = hn::VecFromMask(bytes, hn::Or(is_line(from.row), is_line(from.column)));
    const auto joining = hn::LoadU(bytes, joining_.data());
    auto low = hn::Zero(shorts);
    auto high = hn::Zero(shorts);
    for (const LocalId* net = nets.begin(); net != nets.end(); ++net) {
      __builtin_prefetch(position_.counts.net(net[Batch::kLookAhead]) + line);
      const auto pins = hn::Add(hn::Load(bytes, position_.counts.net(*net) + line), minus_self);
      const auto cost = hn::TableLookupBytes(joining, hn::Min(pins, hn::Set(bytes, kChunk - 1)));
      low = hn::Add(low, hn::PromoteTo(shorts, hn::LowerHalf(half, cost)));
      high = hn::Add(high, hn::PromoteTo(shorts, hn::UpperHalf(half, cost)));
    }
    hn::StoreU(low, shorts, sums.data());
    hn::StoreU(high, shorts, sums.data() + Board::kLanes);
#endif
    return sums;
  }

  /// In 2D a vertex's row of the matrix lies along its grid row, in its neighbours' columns, and vice versa.
  HWY_INLINE void add_spread_nonzeros(const Batch::Member& member, Cell from) {
    position_.counts.count_neighbours(member.vertex, member.degree, from, neighbours_.data());
    add_crossings(0, board_.first_column, board_.first_column, board_.end_column());
    add_crossings(board_.first_column, board_.end_column(), 0, board_.rows);
  }

  HWY_INLINE void add_crossings(std::size_t first, std::size_t last, std::size_t first_across,
                                std::size_t last_across) {
    const hn::CappedTag<float, Board::kLanes> floats;
    std::size_t met = 0;
    for (std::size_t across = first_across; across < last_across; ++across) {
      met_[met] = across;
      met += neighbours_[across] != 0 ? 1 : 0;
    }
    for (std::size_t line = first; line < last; line += hn::Lanes(floats)) {
      auto cost = hn::LoadU(floats, costs_.data() + line);
      for (std::size_t index = 0; index < met; ++index) {
        const auto prices =
            hn::LoadU(floats, position_.nonzeros.prices() + met_[index] * board_.lines + line);
        cost = hn::MulAdd(hn::Set(floats, static_cast<float>(neighbours_[met_[index]])), prices, cost);
      }
      hn::StoreU(cost, floats, costs_.data() + line);
    }
  }

  /// Of the lines from `first` to `last`, for a vertex that stays in the line `across` and takes `held`
  /// nonzeros into its cell.
  HWY_INLINE std::uint16_t cheapest(std::size_t first, std::size_t last, std::size_t now, std::size_t across,
                                    float held) const {
    const float* entry_prices = position_.vertices.prices() + across * board_.lines;
    const float* nonzero_prices = position_.nonzeros.prices() + across * board_.lines;
    const auto cost = [&](std::size_t line) {
      return costs_[line] + entry_prices[line] + held * nonzero_prices[line];
    };
    std::size_t best = now;
    float least = cost(now) - kInertia;
    for (std::size_t line = first; line < last; ++line) {
      best = cost(line) < least ? line : best;
      least = std::min(least, cost(line));
    }
    return static_cast<std::uint16_t>(best);
  }

  const Position& position_;
  const Board board_;
  std::array<std::uint8_t, kChunk> joining_{};
  std::vector<float> costs_;
  std::vector<std::int32_t> neighbours_;
  std::vector<std::size_t> met_;
};

}  // namespace

void choose_batch(const Position& position, const Batch& batch, double softness, std::vector<Move>& moves) {
  Chooser chooser(position, softness);
  moves.clear();
  std::size_t first_net = 0;
  for (std::size_t index = 0; index < batch.members.size(); ++index) {
    const Batch::Member& member = batch.members[index];
    __builtin_prefetch(&position.cells[batch.members[std::min(index + 8, batch.members.size() - 1)].vertex]);
    const Cell from = position.cells[member.vertex];
    const Cell to = chooser.choose(member, batch.nets.data() + first_net, from);
    if (to != from) moves.push_back({member, first_net, from, to});
    first_net += std::size_t{member.degree} + 1;
  }
}

}  // namespace residua::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace residua {

HWY_EXPORT(choose_batch);

void choose_moves(const Position& position, const Batch& batch, double softness, std::vector<Move>& moves) {
  HWY_DYNAMIC_DISPATCH(choose_batch)(position, batch, softness, moves);
}

}  // namespace residua
#endif
