#include "linalg/panel_operator.hpp"

#include <algorithm>
#include <cmath>
#include <type_traits>
#include <utility>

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

/// The weights as T; `copy` holds them if they have to be converted.
template <class T>
const T* weights_of(const Tiles& tiles, Buffer<T>& copy) {
  if constexpr (std::is_same_v<T, double>) {
    return data_or_null(tiles.weights);
  } else {
    if (copy.empty()) copy.assign(tiles.weights.begin(), tiles.weights.end());
    return data_or_null(copy);
  }
}

/// Moves each split row's sum into the row's own slot.
template <class T>
void gather_split_rows(const RowBand& band, std::size_t width, T* sums) {
  for (const SplitRow& split : band.split_rows) {
    T* slots = sums + split.first_slot * width;
    for (std::size_t column = 0; column < width; ++column) {
      double sum = 0;
      for (std::size_t slot = 0; slot < split.slots; ++slot)
        sum += std::exchange(slots[slot * width + column], T{0});
      sums[split.row * width + column] = static_cast<T>(sum);
    }
  }
}

std::size_t most_slots(const Tiles& tiles) {
  LocalId most = 0;
  for (const RowBand& band : tiles.bands) most = std::max(most, band.slots);
  return most;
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
      even_terms_(rows_ * width),
      remote_entries_(matrix.expand().remote_count() * width),
      band_sums_(most_slots(matrix.tiles()) * width, T{0}) {
  copy_terms(terms);
  moments_.resize((coupling_ != nullptr ? coupling_->rows() + 1 : 1) * width);
  coupled_.resize(moments_.size());
}

template <class T>
void PanelOperator<T>::copy_terms(const OperatorTerms& terms) {
  const Communicator& comm = matrix_.comm();
  if (terms.scaled) {
    const double largest = largest_size(comm, terms.scale);
    scale_ = panel_values<T>(matrix_, terms.scale, rows_, largest);
    unit_ *= largest * largest;
  }
  if (terms.low_rank == nullptr || terms.low_rank->groups() == 0) {
    factor_.assign(rows_, 0);
    return;
  }
  const LowRank& low_rank = *terms.low_rank;
  const double largest = largest_size(comm, low_rank.factor);
  factor_ = panel_values<T>(matrix_, low_rank.factor, rows_, largest);
  if (low_rank.groups() > 1) group_ = panel_values<std::uint32_t>(matrix_, low_rank.group, rows_, 1U);
  coupling_ = &low_rank.coupling;
  coupling_scale_ = largest / matrix_.unit() * largest;
}

template <class T>
void PanelOperator<T>::choose_lift(const T* panel) {
  lift_.resize(rows_);
  for (std::size_t row = 0; row < lift_.size(); ++row)
    lift_[row] = panel[row * width_] / (scale_.empty() ? 1 : scale_[row]);
}

template <class T>
void PanelOperator<T>::couple_moments() {
  const Communicator& comm = matrix_.comm();
  comm.sum_each(moments_);
  if (coupling_ != nullptr) {
    // Below this, a second all-reduce would cost more than the ranks save by sharing the rows.
    constexpr std::size_t kSharedEntries = std::size_t{1} << 14;
    const bool shares = coupling_->columns.size() >= kSharedEntries;
    const Share mine = shares ? even_share(coupling_->rows(), comm) : Share{0, coupling_->rows()};
    std::vector<double> sums(coupling_->rows() * width_);
    for (std::size_t group = mine.first; group < mine.last; ++group) {
      for (std::uint64_t entry = coupling_->offsets[group]; entry < coupling_->offsets[group + 1]; ++entry) {
        const double rate = coupling_->weight(entry) * coupling_scale_;
        const double* moments = &moments_[coupling_->columns[entry] * width_];
        for (std::size_t column = 0; column < width_; ++column)
          sums[group * width_ + column] -= rate * moments[column];
      }
    }
    if (shares) comm.sum_each(sums);
    std::copy(sums.begin(), sums.end(), coupled_.begin());
  }
  for (std::size_t last = moments_.size() - width_; last < moments_.size(); ++last)
    coupled_[last] = static_cast<T>(lift_amount_ * moments_[last]);
  std::fill(moments_.begin(), moments_.end(), 0);
}

template <class T>
void PanelOperator<T>::fetch_remote_entries(const T* panel) {
  const RowTransfer& expand = matrix_.expand();
  for (std::size_t round = 0; round < expand.stages() * expand.rounds_per_stage(); ++round) {
    message_.resize(expand.held_rows(round).size() * width_);
    kernels_.pack_rows(panel, expand.held_rows(round), message_.data());
    expand.from_holders(round, message_.data(), remote_entries_.data() + expand.first_remote(round) * width_,
                        width_ * sizeof(T));
  }
}

template <class T>
void PanelOperator<T>::sum_band(const RowBand& band, const T* panel) {
  const Tiles& tiles = matrix_.tiles();
  const T* weights = weights_of(tiles, converted_weights_);
  const std::size_t held_windows = (matrix_.connected() + Tiles::kWindowColumns - 1) / Tiles::kWindowColumns;
  const std::size_t window_size = Tiles::kWindowColumns * width_;
  constexpr std::size_t kFarBytes = std::size_t{4} << 20;
  const auto scatter = band.rows * width_ * sizeof(T) > kFarBytes ? kernels_.scatter_far : kernels_.scatter;
  for (std::size_t window = 0; window + 1 < band.window_starts.size(); ++window) {
    const std::uint64_t first = band.window_starts[window];
    const T* values = window < held_windows ? panel + window * window_size
                                            : remote_entries_.data() + (window - held_windows) * window_size;
    scatter({tiles.entries.data() + first, band.window_starts[window + 1] - first},
            weights != nullptr ? weights + first : nullptr, values, band_sums_.data());
  }
  gather_split_rows(band, width_, band_sums_.data());
}

// Sums for other ranks leave straight from the cache, a band at a time.
template <class T>
void PanelOperator<T>::multiply(const RowUpdate<T>& update) {
  fetch_remote_entries(update.current);
  const RowTransfer& fold = matrix_.fold();
  const std::vector<RowBand>& bands = matrix_.tiles().bands;
  for (std::size_t first = 0; first < rows_; first += matrix_.band_rows()) {
    sum_band(bands[first / matrix_.band_rows()], update.current);
    kernels_.finish_rows(update, first, std::min(rows_, first + matrix_.band_rows()), band_sums_.data());
  }
  for (std::size_t stage = 0, round = 0; stage < fold.stages(); ++stage) {
    sum_band(bands[bands.size() - fold.stages() + stage], update.current);
    T* sums = band_sums_.data();
    for (; round < (stage + 1) * fold.rounds_per_stage(); ++round) {
      message_.resize(fold.held_rows(round).size() * width_);
      fold.to_holders(round, sums, message_.data(), width_ * sizeof(T));
      sums = std::fill_n(sums, (fold.first_remote(round + 1) - fold.first_remote(round)) * width_, T{0});
      if (rows_ > 0) kernels_.add_late_sums(update, fold.held_rows(round), message_.data());
    }
  }
}

// The recurrence runs on S x in place of x. The operator there is S^2 (A - L), which scales only rows.
template <class T>
void PanelOperator<T>::apply(const T* in, T* out, const ChebyshevFilter& filter) {
  RowUpdate<T> update;
  update.scale = data_or_null(scale_);
  update.factor = factor_.data();
  update.group = data_or_null(group_);
  update.low_rank = coupled_.data();
  // Without a lift, any vector will do, since the amount is 0. So it is with the first `previous`.
  update.lift = lift_.empty() ? factor_.data() : lift_.data();
  update.lifted = &coupled_[coupled_.size() - width_];
  update.lift_moments = &moments_[moments_.size() - width_];
  update.moments = moments_.data();
  update.current = scale_.empty() ? in : even_terms_.data();
  update.previous = update.current;
  if (!scale_.empty()) kernels_.scale_rows(in, scale_.data(), false, rows_, even_terms_.data());
  std::fill(moments_.begin(), moments_.end(), 0);
  kernels_.add_moments(update, rows_);
  for (int degree = 1; degree <= filter.degree; ++degree) {
    couple_moments();
    const double alpha = (degree == 1 ? 1 : 2) / filter.half_width;
    update.alpha = static_cast<T>(alpha);
    update.beta = static_cast<T>(-alpha * filter.centre);
    update.gamma = degree == 1 ? 0 : -1;
    update.out = degree % 2 == 1 ? out : even_terms_.data();
    multiply(update);
    update.previous = std::exchange(update.current, update.out);
  }
  if (!scale_.empty()) kernels_.scale_rows(out, scale_.data(), true, rows_, out);
}

template class PanelOperator<float>;
template class PanelOperator<double>;

}  // namespace residua
