#pragma once

#include <cstddef>
#include <cstdint>
#include <vector>

#include "linalg/chebyshev.hpp"
#include "linalg/kernels.hpp"
#include "linalg/operator_terms.hpp"
#include "linalg/sparse_matrix.hpp"

namespace residua {

/// This rank's rows of the operator that are not all zero: the first so many in panel order. Collective.
LocalId active_rows(const SparseMatrix& matrix, const OperatorTerms& terms);

/// The operator S (A - L) S / unit(), applied to panels of one width whose rows are in panel order.
template <class T>
class PanelOperator {
 public:
  /// Collective. Refers to `matrix`, and copies what it needs from `terms`.
  PanelOperator(const SparseMatrix& matrix, const OperatorTerms& terms, std::size_t width);

  /// The panels' rows: the operator's active ones.
  [[nodiscard]] std::size_t rows() const { return rows_; }
  [[nodiscard]] double unit() const { return unit_; }

  /// The sum of a row's entries in S A S, were all its neighbours scaled as it is.
  [[nodiscard]] double row_mass(std::size_t row) const {
    const double scale = scale_.empty() ? 1 : scale_[row];
    return matrix_.strengths()[row] * scale * scale;
  }

  /// The operator has `amount` v v' added to it, where v is a copy of the chosen panel's first column.
  void choose_lift(const T* panel);
  void set_lift(double amount) { lift_amount_ = amount; }

  /// Collective. out = filter(operator) in; the default filter gives the plain product. The panels are
  /// distinct. Each degree costs one pass over the nonzeros, the exchanges of the layout and an
  /// all-reduce of a row for each group, or two if the coupling is large.
  void apply(const T* in, T* out, const ChebyshevFilter& filter = {});

 private:
  void copy_terms(const OperatorTerms& terms);
  void couple_moments();
  void fetch_remote_entries(const T* panel);
  void sum_band(const RowBand& band, const T* panel);
  void multiply(const RowUpdate<T>& update);

  const SparseMatrix& matrix_;
  std::size_t width_;
  std::size_t rows_;
  Kernels<T> kernels_;
  double unit_;
  Buffer<T> scale_;
  Buffer<T> factor_;
  Buffer<std::uint32_t> group_;
  const Adjacency* coupling_ = nullptr;
  double coupling_scale_ = 1;
  Buffer<T> lift_;
  double lift_amount_ = 0;
  std::vector<double> moments_;  ///< The sum of factor_i x_i for each group, and last that of lift_i x_i.
  std::vector<T> coupled_;       ///< Minus the coupling, and last the lift's amount, times the moments.
  Buffer<T> converted_weights_;
  Buffer<T> even_terms_;  ///< Of the filter's recurrence. The odd ones live in the output.
  Buffer<T> remote_entries_;
  Buffer<T> band_sums_;  ///< Zero between bands.
  Buffer<T> message_;    ///< One round's held rows.
};

}  // namespace residua
