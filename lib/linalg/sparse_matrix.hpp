#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "linalg/panel.hpp"
#include "linalg/row_transfer.hpp"
#include "linalg/sparse_rows.hpp"
#include "partition/block.hpp"

namespace residua {

/// A block of the adjacency matrix, arranged for the panel product. It keeps nothing of the graph or the
/// block.
///
/// The held vertices are renumbered into "panel order", longest row first, so that the vector entries read
/// most share cache lines, and isolated vertices come last. A product reads one array:
///
///     | entries of remote columns | partial sums from other ranks | padding | held entries |
///
/// A row lists the partial sums for its vertex like any other column, so one pass finishes it.
class SparseMatrix {
 public:
  /// Collective. Time and memory grow with the block.
  explicit SparseMatrix(const Block& block);

  [[nodiscard]] const Communicator& comm() const { return comm_; }
  [[nodiscard]] LocalId held() const { return static_cast<LocalId>(order_.size()); }
  [[nodiscard]] LocalId connected() const { return connected_; }

  /// Nonzeros on all ranks.
  [[nodiscard]] std::uint64_t nonzeros() const { return nonzeros_; }

  /// Weights and strengths are stored divided by this, so that none overflows single precision.
  [[nodiscard]] double unit() const { return unit_; }

  /// In panel order: 32 bits that follow from each vertex's id, and each vertex's strength.
  [[nodiscard]] Span<const std::uint32_t> keys() const { return keys_; }
  [[nodiscard]] Span<const float> strengths() const { return strengths_; }

  [[nodiscard]] const SparseRows& held_rows() const { return held_rows_; }
  [[nodiscard]] const SparseRows& remote_rows() const { return remote_rows_; }
  [[nodiscard]] std::size_t remote_row_count() const { return remote_row_count_; }

  /// Where the held entries start in the array that a product reads.
  [[nodiscard]] std::size_t first_held_column() const { return first_held_column_; }

  /// Brings remote columns' entries, and takes the sums of remote rows to their vertices.
  [[nodiscard]] const RowTransfer& expand() const { return *expand_; }
  [[nodiscard]] const RowTransfer& fold() const { return *fold_; }

  /// Collective. Calls `take(row, values)` for each row in panel order, with the `width` values that
  /// `by_owned_vertex` has for its vertex.
  template <class T, class Take>
  void to_panel_order(Span<const T> by_owned_vertex, std::size_t width, const Take& take) const {
    Buffer<T> arrivals;
    if (relocation_) arrivals = relocation_->router.send(by_owned_vertex, width);
    const T* values = relocation_ ? arrivals.data() : by_owned_vertex.data();
    for (LocalId row = 0; row < held(); ++row) take(row, values + order_[row] * width);
  }

  /// Collective. A panel by owned vertex, whose rows `fill(row, values)` writes in panel order.
  template <class T, class Fill>
  [[nodiscard]] Panel<T> to_graph_order(std::size_t width, const Fill& fill) const {
    constexpr LocalId kLookAhead = 16;
    Panel<T> result(held(), width);
    for (LocalId row = 0; row < held(); ++row) {
      if (row + kLookAhead < held()) __builtin_prefetch(result.row(order_[row + kLookAhead]), 1);
      fill(row, result.row(order_[row]));
    }
    if (relocation_) {
      result.values = relocation_->router.reply(result.values, width);
      result.rows = relocation_->router.sent();
    }
    return result;
  }

 private:
  void describe_vertices(const Block& block, const Buffer<LocalId>& row_of);

  Communicator comm_;
  std::shared_ptr<const Relocation> relocation_;
  Buffer<LocalId> order_;  ///< For each row, its owned vertex; if relocated, its place among the arrivals.
  LocalId connected_ = 0;
  std::uint64_t nonzeros_ = 0;
  double unit_ = 1;
  Buffer<std::uint32_t> keys_;
  Buffer<float> strengths_;
  SparseRows held_rows_;
  SparseRows remote_rows_;
  std::size_t remote_row_count_ = 0;
  std::size_t first_held_column_ = 0;
  std::optional<RowTransfer> expand_;
  std::optional<RowTransfer> fold_;
};

}  // namespace residua
