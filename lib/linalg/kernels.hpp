#pragma once

#include <cstddef>
#include <cstdint>

#include "core/ids.hpp"
#include "core/span.hpp"

namespace residua {

/// How the sparse sums of a product become its result. For each row i,
///
///     out_i = alpha scale_i^2 (sum_i + factor_i low_rank[group_i] + lift_i lifted)
///             + beta current_i + gamma previous_i
///
/// and factor_i out_i is added to moments[group_i], and lift_i out_i to lift_moments. A null `scale` stands
/// for ones, and a null `group` for group 0. `out` may be `previous`.
template <class T>
struct RowUpdate {
  const T* scale = nullptr;
  const T* factor = nullptr;
  const std::uint32_t* group = nullptr;
  const T* low_rank = nullptr;
  const T* lift = nullptr;
  const T* lifted = nullptr;
  const T* current = nullptr;
  const T* previous = nullptr;
  T alpha = 1;
  T beta = 0;
  T gamma = 0;
  T* out = nullptr;
  double* moments = nullptr;
  double* lift_moments = nullptr;
};

/// The SIMD loops over panels of one width, in the best instruction set that the processor has.
template <class T>
struct Kernels {
  /// Adds one window's entries (see Tiles), times its rows of the panel, into a band's sums. Null weights are
  /// ones.
  void (*scatter)(Span<const std::uint32_t> entries, const T* weights, const T* window, T* sums);

  /// The same, with the sums fetched ahead. That pays in a band so long that parts of it leave the cache.
  void (*scatter_far)(Span<const std::uint32_t> entries, const T* weights, const T* window, T* sums);

  /// Applies the update to the rows [first, last), given their sums, which it leaves zero.
  void (*finish_rows)(const RowUpdate<T>& update, std::size_t first, std::size_t last, T* sums);

  /// Corrects finished rows for a further part of their sums.
  void (*add_late_sums)(const RowUpdate<T>& update, Span<const LocalId> rows, const T* sums);

  /// Adds the moments of the first rows of `update.current`.
  void (*add_moments)(const RowUpdate<T>& update, std::size_t rows);

  /// Copies some rows of a panel to consecutive ones.
  void (*pack_rows)(const T* panel, Span<const LocalId> rows, T* out);

  /// out_i = panel_i scale_i, or panel_i / scale_i with `divide`.
  void (*scale_rows)(const T* panel, const T* scale, bool divide, std::size_t rows, T* out);
};

/// `width` is 1, 2, 4 or 8.
template <class T>
Kernels<T> kernels_for(std::size_t width);

}  // namespace residua
