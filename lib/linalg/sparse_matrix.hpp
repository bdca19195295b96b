#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include "linalg/panel.hpp"
#include "linalg/row_transfer.hpp"
#include "linalg/tiles.hpp"
#include "partition/block.hpp"

namespace residua {

/// A block of the adjacency matrix, arranged for the panel product. It keeps nothing of the graph or the
/// block.
///
/// The held vertices are renumbered into "panel order": busiest first, so that the entries used most share
/// cache lines, and isolated ones last. The whole matrix is symmetric, so the product may use each block
/// transposed, as the tiles want it: it needs the vector at the block's rows, and yields sums at its columns.
class SparseMatrix {
 public:
  /// Collective. Time and memory grow with the block.
  explicit SparseMatrix(const Block& block, Banding banding = {});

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

  /// The bands are the held rows, `band_rows()` at a time, and then one for each stage of `fold()`. The
  /// windows are the connected held vertices, and then the remote vertices of `expand()`.
  [[nodiscard]] const Tiles& tiles() const { return tiles_; }
  [[nodiscard]] LocalId band_rows() const { return band_rows_; }

  /// A product takes vector entries from their holders through the first, and sums to them through the
  /// second.
  [[nodiscard]] const RowTransfer& expand() const { return *expand_; }
  [[nodiscard]] const RowTransfer& fold() const { return *fold_; }

  /// Collective. Calls `take(row, values)` for each row in panel order, with the `width` values that
  /// `by_owned_vertex` has for its vertex.
  template <class T, class Take>
  void to_panel_order(Span<const T> by_owned_vertex, std::size_t width, const Take& take) const {
    Buffer<T> arrivals;
    if (relocation_) arrivals = relocation_->router.send(by_owned_vertex, width);
    const T* values = relocation_ ? arrivals.data() : by_owned_vertex.data();
    for (LocalId row = 0; row < held(); ++row) {
      if (row + kLookAhead < held()) __builtin_prefetch(values + order_[row + kLookAhead] * width);
      take(row, values + order_[row] * width);
    }
  }

  /// Collective. A panel by owned vertex, whose rows `fill(row, values)` writes in panel order.
  template <class T, class Fill>
  [[nodiscard]] Panel<T> to_graph_order(std::size_t width, const Fill& fill) const {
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
  static constexpr LocalId kLookAhead = 16;

  void build_tiles(const Block& block, const Buffer<LocalId>& row_of);
  void describe_vertices(const Block& block);

  Communicator comm_;
  std::shared_ptr<const Relocation> relocation_;
  Buffer<LocalId> order_;  ///< For each row, its owned vertex; if relocated, its place among the arrivals.
  LocalId connected_ = 0;
  std::uint64_t nonzeros_ = 0;
  double unit_ = 1;
  LocalId band_rows_ = 0;
  Buffer<std::uint32_t> keys_;
  Buffer<float> strengths_;
  Tiles tiles_;
  std::optional<RowTransfer> expand_;
  std::optional<RowTransfer> fold_;
};

}  // namespace residua
