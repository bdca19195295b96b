#pragma once

#include <algorithm>
#include <array>
#include <cstdint>

#include "graph/graph.hpp"
#include "partition/moves/board.hpp"

namespace residua {

/// For the net of each owned vertex, which is the vertex and its neighbours: how many pins lie in each line.
/// A count is a byte, so that one cache line describes a net. The few large nets also keep what overflows.
class NetCounts {
 public:
  /// `guests` more nets follow the owned ones, as room for copies from other ranks.
  NetCounts(const Graph& graph, const Board& board, std::size_t guests)
      : lines_(board.lines), bytes_((graph.owned() + guests) * lines_, 0), overflow_row_(graph.owned()) {
    LocalId large = 0;
    for (LocalId vertex = 0; vertex < graph.owned(); ++vertex)
      overflow_row_[vertex] = graph.degree(vertex) < kFull ? 0 : ++large;
    overflow_.assign((std::size_t{large} + 1) * lines_, 0);
  }

  /// The counts of a net, each cut off at 255.
  [[nodiscard]] std::uint8_t* net(std::size_t index) { return bytes_.data() + index * lines_; }
  [[nodiscard]] const std::uint8_t* net(std::size_t index) const { return bytes_.data() + index * lines_; }

  void add(LocalId vertex, std::size_t line) {
    std::uint8_t& count = net(vertex)[line];
    if (count < kFull) {
      ++count;
    } else {
      ++overflow_[overflow_row_[vertex] * lines_ + line];
    }
  }

  void move_pin(LocalId vertex, Cell from, Cell to) {
    remove(vertex, from.row);
    add(vertex, to.row);
    remove(vertex, from.column);
    add(vertex, to.column);
  }

  /// The exact number of a vertex's neighbours in each line, if it is counted in `cell` itself.
  void count_neighbours(LocalId vertex, LocalId degree, Cell cell, std::int32_t* counts) const {
    for (std::size_t first = 0; first < lines_; first += Board::kChunk) {
      // A copy of known length cannot alias, so the compiler widens it with vector instructions.
      std::array<std::uint8_t, Board::kChunk> chunk{};
      std::copy_n(net(vertex) + first, chunk.size(), chunk.begin());
      std::copy(chunk.begin(), chunk.end(), counts + first);
    }
    for (std::size_t line = 0; degree >= kFull && line < lines_; ++line) {
      counts[line] += overflow_[overflow_row_[vertex] * lines_ + line];
    }
    --counts[cell.row];
    --counts[cell.column];
  }

 private:
  static constexpr std::uint8_t kFull = 255;

  void remove(LocalId vertex, std::size_t line) {
    std::uint8_t& count = net(vertex)[line];
    if (count == kFull && overflow_[overflow_row_[vertex] * lines_ + line] > 0) {
      --overflow_[overflow_row_[vertex] * lines_ + line];
    } else {
      --count;
    }
  }

  std::size_t lines_;
  Buffer<std::uint8_t> bytes_;
  Buffer<LocalId> overflow_row_;  ///< The small nets share row 0, which stays zero.
  Buffer<std::int32_t> overflow_;
};

}  // namespace residua
