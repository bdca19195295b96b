#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/sparse_rows.hpp"

namespace residua {

/// One pass over sparse rows. For each row i it computes
///
///     out_i = alpha scale_i^2 (sum_j A_ij source_j - factor_i low_rank[group_i]) + beta current_i + gamma
///     previous_i
///
/// A null array drops its term, or stands for ones (weights, scale) or for group 0. `out` may be `previous`.
template <class T>
struct ProductPass {
  const LocalId* columns = nullptr;
  const T* weights = nullptr;
  const T* source = nullptr;
  const T* scale = nullptr;
  const T* factor = nullptr;
  const std::uint32_t* group = nullptr;
  const T* low_rank = nullptr;
  const T* current = nullptr;
  const T* previous = nullptr;
  T alpha = 1;
  T beta = 0;
  T gamma = 0;
  T* out = nullptr;
};

/// The SIMD loops over panels of one width, in the best instruction set that the processor has. Each works on
/// a few hundred rows at a time, so sums taken in T before they are added to doubles lose little.
template <class T>
struct Kernels {
  /// Dense loops read narrower panels as if this wide, several vertices to a row.
  static constexpr std::size_t kLeastDenseWidth = 8;

  void (*product)(const ProductPass<T>& pass, const RowRun& run);

  /// sums[group_i] += factor_i panel_i. A null `group` stands for group 0.
  void (*add_moments)(const T* panel, const T* factor, const std::uint32_t* group, std::size_t rows,
                      double* sums);

  /// out_i = panel_i scale_i, or panel_i / scale_i with `divide`.
  void (*scale_rows)(const T* panel, const T* scale, bool divide, std::size_t rows, T* out);

  /// sums += left' right. Here and below, rows and the row-major square matrix have the dense width.
  void (*add_gram)(const T* left, const T* right, std::size_t rows, double* sums);

  /// out = panel square, or out += panel square with `add`.
  void (*multiply)(const T* panel, const T* square, bool add, std::size_t rows, T* out);
};

/// `width` is 1, 2, 4, 8 or 16.
template <class T>
Kernels<T> kernels_for(std::size_t width);

}  // namespace residua
