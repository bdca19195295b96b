#include "linalg/panel_operator.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>

namespace residua {
namespace {

double largest_size(const Communicator& comm, const Buffer<double>& values) {
  double largest = 0;
  for (const double value : values) largest = std::max(largest, std::abs(value));
  largest = comm.max(largest);
  return largest > 0 ? largest : 1;
}

/// Collective. The first `rows` values in panel order, divided by `unit`.
template <class T, class From>
Buffer<T> panel_values(const SparseMatrix& matrix, const Buffer<From>& by_owned_vertex, std::size_t rows,
                       From unit) {
  Buffer<T> values(rows);
  matrix.to_panel_order<From>(by_owned_vertex, 1, [&](LocalId row, const From* value) {
    if (row < rows) values[row] = static_cast<T>(*value / unit);
  });
  return values;
}

template <class T>
const T* data_or_null(const Buffer<T>& values) {
  return values.empty() ? nullptr : values.data();
}

/// The rows' weights as T; `copy` holds them if they have to be converted.
template <class T>
const T* weights_of(const SparseRows& rows, Buffer<T>& copy) {
  if constexpr (std::is_same_v<T, double>) {
    return data_or_null(rows.weights);
  } else {
    if (copy.empty()) copy.assign(rows.weights.begin(), rows.weights.end());
    return data_or_null(copy);
  }
}

}  // namespace

LocalId active_rows(const SparseMatrix& matrix, const OperatorTerms& terms) {
  if (terms.low_rank == nullptr || terms.low_rank->groups() == 0) return matrix.connected();
  bool expects_edges = false;
  matrix.to_panel_order<double>(terms.low_rank->factor, 1, [&](LocalId row, const double* factor) {
    if (row >= matrix.connected() && *factor != 0) expects_edges = true;
  });
  return matrix.comm().any(expects_edges) ? matrix.held() : matrix.connected();
}

template <class T>
PanelOperator<T>::PanelOperator(const SparseMatrix& matrix, const OperatorTerms& terms, std::size_t width)
    : matrix_(matrix),
      width_(width),
      rows_(active_rows(matrix, terms)),
      kernels_(kernels_for<T>(width)),
      unit_(matrix.unit()),
      even_terms_((matrix.first_held_column() + rows_) * width),
      odd_terms_(matrix.first_held_column() > 0 ? even_terms_.size() : 0),
      remote_sums_(matrix.remote_row_count() * width) {
  copy_terms(terms);
}

template <class T>
void PanelOperator<T>::copy_terms(const OperatorTerms& terms) {
  const Communicator& comm = matrix_.comm();
  if (terms.scaled) {
    const double largest = largest_size(comm, terms.scale);
    scale_ = panel_values<T>(matrix_, terms.scale, rows_, largest);
    unit_ *= largest * largest;
  }
  if (terms.low_rank == nullptr || terms.low_rank->groups() == 0) return;
  const LowRank& low_rank = *terms.low_rank;
  const double largest = largest_size(comm, low_rank.factor);
  factor_ = panel_values<T>(matrix_, low_rank.factor, rows_, largest);
  if (low_rank.groups() > 1) group_ = panel_values<std::uint32_t>(matrix_, low_rank.group, rows_, 1U);
  coupling_ = &low_rank.coupling;
  coupling_scale_ = largest / matrix_.unit() * largest;
  moments_.resize(low_rank.groups() * width_);
  low_rank_.resize(moments_.size());
}

template <class T>
void PanelOperator<T>::add_moments(const T* panel, std::size_t first, std::size_t count) {
  if (coupling_ == nullptr) return;
  kernels_.add_moments(panel + first * width_, factor_.data() + first,
                       group_.empty() ? nullptr : group_.data() + first, count, moments_.data());
}

template <class T>
void PanelOperator<T>::finish_moments() {
  if (coupling_ == nullptr) return;
  matrix_.comm().sum_each(moments_);
  std::vector<double> sums(width_);
  for (LocalId group = 0; group < coupling_->rows(); ++group) {
    std::fill(sums.begin(), sums.end(), 0);
    for (std::uint64_t entry = coupling_->offsets[group]; entry < coupling_->offsets[group + 1]; ++entry) {
      const double rate = coupling_->weight(entry) * coupling_scale_;
      const double* moments = &moments_[coupling_->columns[entry] * width_];
      for (std::size_t column = 0; column < width_; ++column) sums[column] += rate * moments[column];
    }
    std::copy(sums.begin(), sums.end(), &low_rank_[group * width_]);
  }
  std::fill(moments_.begin(), moments_.end(), 0);
}

template <class T>
void PanelOperator<T>::load(const T* in, T* to) {
  for (std::size_t first = 0; first < rows_; first += RowRun::kMostRows) {
    const std::size_t count = std::min<std::size_t>(RowRun::kMostRows, rows_ - first);
    if (scale_.empty()) {
      std::copy_n(in + first * width_, count * width_, to + first * width_);
    } else {
      kernels_.scale_rows(in + first * width_, scale_.data() + first, false, count, to + first * width_);
    }
    add_moments(to, first, count);
  }
}

template <class T>
void PanelOperator<T>::fetch_remote(T* source) {
  const std::size_t row_bytes = width_ * sizeof(T);
  matrix_.expand().run(source + matrix_.first_held_column() * width_, source, row_bytes);
  ProductPass<T> pass;
  pass.columns = matrix_.remote_rows().columns.data();
  pass.weights = weights_of(matrix_.remote_rows(), remote_weights_);
  pass.source = source;
  pass.out = remote_sums_.data();
  for (const RowRun& run : matrix_.remote_rows().runs) kernels_.product(pass, run);
  matrix_.fold().run(remote_sums_.data(), source + matrix_.expand().landing_rows() * width_, row_bytes);
}

// The recurrence runs on S x in place of x. The operator there is S^2 (A - L), which scales only rows.
template <class T>
void PanelOperator<T>::apply(const T* in, T* out, const ChebyshevFilter& filter) {
  const std::size_t held_offset = matrix_.first_held_column() * width_;
  // With nothing remote to make room for, the odd terms can live in `out`, where the last one ends up.
  T* source = even_terms_.data();
  T* other = odd_terms_.empty() ? out : odd_terms_.data();
  load(in, source + held_offset);

  ProductPass<T> pass;
  pass.columns = matrix_.held_rows().columns.data();
  pass.weights = weights_of(matrix_.held_rows(), held_weights_);
  pass.scale = data_or_null(scale_);
  pass.factor = data_or_null(factor_);
  pass.group = data_or_null(group_);
  pass.low_rank = low_rank_.data();
  pass.gamma = -1;
  for (int degree = 1; degree <= filter.degree; ++degree, std::swap(source, other)) {
    finish_moments();
    fetch_remote(source);
    const bool last = degree == filter.degree;
    const double alpha = (degree == 1 ? 1 : 2) / filter.half_width;
    pass.alpha = static_cast<T>(alpha);
    pass.beta = static_cast<T>(-alpha * filter.centre);
    pass.source = source;
    pass.current = source + held_offset;
    pass.previous = degree == 1 ? nullptr : other + held_offset;
    pass.out = last ? out : other + held_offset;
    for (const RowRun& run : matrix_.held_rows().runs) {
      if (run.first_row >= rows_) break;
      kernels_.product(pass, run);
      if (!last) {
        add_moments(pass.out, run.first_row, run.rows);
      } else if (!scale_.empty()) {
        T* finished = out + run.first_row * width_;
        kernels_.scale_rows(finished, scale_.data() + run.first_row, true, run.rows, finished);
      }
    }
  }
}

template class PanelOperator<float>;
template class PanelOperator<double>;

}  // namespace residua
