#include "linalg/basis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "linalg/panel_operator.hpp"

namespace residua {
namespace {

// A chunk of every panel in a pass should fit the first-level cache.
constexpr std::size_t kChunkBytes = 4096;

template <class T>
class PanelBasis final : public Basis {
 public:
  PanelBasis(const SparseMatrix& matrix, const OperatorTerms& terms, std::size_t width)
      : matrix_(matrix),
        operator_(matrix, terms, width),
        kernels_(kernels_for<T>(width)),
        width_(width),
        dense_(width),
        dense_rows_(divide_up(operator_.rows() * width, dense_.row * DenseShape::kRowMultiple) *
                    DenseShape::kRowMultiple) {
    const double mass = total([&](std::size_t row) { return operator_.row_mass(row); });
    const double squares =
        total([&](std::size_t row) { return operator_.row_mass(row) * operator_.row_mass(row); });
    mean_mass_ = mass / static_cast<double>(std::max<std::size_t>(1, matrix.comm().sum(local_rows())));
    typical_mass_ = mass > 0 ? squares / mass : 0;
  }

  [[nodiscard]] std::size_t width() const override { return width_; }
  [[nodiscard]] std::size_t local_rows() const override { return operator_.rows(); }
  [[nodiscard]] double unit() const override { return operator_.unit(); }
  [[nodiscard]] double typical_mass() const override { return typical_mass_; }
  [[nodiscard]] double rounding() const override { return std::numeric_limits<T>::epsilon() / 2; }

  double entry(std::size_t row, std::size_t column) override { return first_of(column)[row * width_]; }
  void set_entry(std::size_t row, std::size_t column, double value) override {
    first_of(column)[row * width_] = static_cast<T>(value);
  }

  void apply(const ChebyshevFilter& filter, std::size_t from, std::size_t to) override {
    operator_.apply(data(from), data(to), filter);
  }

  void choose_lift(std::size_t panel) override { operator_.choose_lift(data(panel)); }
  void set_lift(double amount) override { operator_.set_lift(amount); }

  SmallMatrix transform(const PanelList& inputs, const SmallMatrix& coefficients, const PanelList& outputs,
                        const PanelList& measured) override {
    const std::size_t square = dense_.group * dense_.row;
    const std::size_t chunk_rows = kChunkBytes / sizeof(T) / dense_.row;
    const std::size_t chunk = chunk_rows * dense_.row;
    const Buffer<T> squares = spread(coefficients, inputs.size(), outputs.size());
    Buffer<T> results(outputs.size() * chunk);
    std::vector<double> sums(measured.size() * square);
    for (std::size_t first = 0; first < dense_rows_; first += chunk_rows) {
      const std::size_t rows = std::min(chunk_rows, dense_rows_ - first);
      const std::size_t offset = first * dense_.row;
      for (std::size_t in = 0; in < inputs.size(); ++in) {
        for (std::size_t out = 0; out < outputs.size(); ++out) {
          kernels_.multiply(data(inputs[in]) + offset, &squares[(in * outputs.size() + out) * square], in > 0,
                            rows, &results[out * chunk]);
        }
      }
      for (std::size_t out = 0; out < outputs.size(); ++out) {
        std::copy_n(&results[out * chunk], rows * dense_.row, data(outputs[out]) + offset);
      }
      for (std::size_t left = 0; left < measured.size(); ++left) {
        kernels_.add_gram(data(measured[left]) + offset, data(measured.back()) + offset, rows,
                          &sums[left * square]);
      }
    }
    return collect(sums, measured.size());
  }

  void add_noise(std::size_t panel, const SmallVector& kept, const SmallVector& added, RandomKey key,
                 double most_lean) override {
    const double per_mass = mean_mass_ > 0 ? 1 / mean_mass_ : 0;
    const auto lean = [&](std::size_t row) {
      return std::clamp(operator_.row_mass(row) * per_mass, 1.0, most_lean);
    };
    // Each entry is 16 random bits about zero, whose variance is 2^32 / 12.
    const double length =
        std::sqrt(total([&](std::size_t row) { return lean(row) * lean(row); }) * 0x1p32 / 12);
    const std::vector<T> keep(kept.begin(), kept.end());
    std::vector<T> add;
    for (const double wanted : added) add.push_back(static_cast<T>(wanted / length));
    T* values = data(panel);
    for (std::size_t row = 0; row < local_rows(); ++row) {
      RandomStream random = key.stream(matrix_.keys()[row]);
      const auto weight = static_cast<T>(lean(row));
      std::uint64_t bits = 0;
      for (std::size_t column = 0; column < keep.size(); ++column, ++values, bits >>= 16) {
        if (column % 4 == 0) bits = random();
        const T noise = (static_cast<T>(static_cast<std::int16_t>(bits)) + T{0.5}) * weight * add[column];
        *values = keep[column] == 0 ? noise : noise + keep[column] * *values;
      }
    }
  }

  void load(const Vectors& vectors, std::size_t panels) override {
    std::visit([&](const auto& source) { load_panel(source, panels); }, vectors);
  }

  void swap_panels(std::size_t first, std::size_t second) override {
    data(std::max(first, second));
    panels_[first].swap(panels_[second]);
  }

  void truncate(std::size_t panels) override { panels_.resize(std::min(panels, panels_.size())); }

  Vectors extract(const std::vector<std::size_t>& columns) override {
    const std::size_t inactive_before = matrix_.comm().sum_before(matrix_.held() - local_rows());
    std::vector<const T*> sources;
    std::vector<std::size_t> unit_rows;
    std::size_t units = 0;
    for (const std::size_t column : columns) {
      const bool unit_is_here = column == kInactive && units++ >= inactive_before;
      sources.push_back(column == kInactive ? nullptr : first_of(column));
      unit_rows.push_back(unit_is_here ? local_rows() + units - 1 - inactive_before : kInactive);
    }
    return matrix_.to_graph_order<T>(columns.size(), [&](std::size_t row, T* values) {
      for (std::size_t index = 0; index < sources.size(); ++index) {
        const bool stored = row < local_rows() && sources[index] != nullptr;
        values[index] = stored ? sources[index][row * width_] : static_cast<T>(row == unit_rows[index]);
      }
    });
  }

 private:
  T* data(std::size_t panel) {
    while (panel >= panels_.size()) {
      Buffer<T>& values = panels_.emplace_back(dense_rows_ * dense_.row);
      std::fill(values.data() + local_rows() * width_, values.data() + values.size(), T{0});
    }
    return panels_[panel].data();
  }

  template <class Term>
  [[nodiscard]] double total(const Term& term) const {
    double sum = 0;
    for (std::size_t row = 0; row < operator_.rows(); ++row) sum += term(row);
    return matrix_.comm().sum(sum);
  }

  T* first_of(std::size_t column) { return data(column / width_) + column % width_; }

  template <class From>
  void load_panel(const Panel<From>& source, std::size_t panels) {
    matrix_.to_panel_order<From>(source.values, source.width, [&](std::size_t row, const From* values) {
      for (std::size_t column = 0; column < panels * width_ && row < local_rows(); ++column) {
        double sum = 0;
        for (std::size_t from = column; from < source.width; from += panels * width_) sum += values[from];
        set_entry(row, column, sum);
      }
    });
  }

  /// Calls `visit(row, column, place)` for each entry of a width-by-width matrix, and each place that it
  /// takes in the dense loops' matrix. A narrow one is there once for each vertex in a
  /// dense row.
  template <class Visit>
  void for_each_place(const Visit& visit) const {
    for (std::size_t shift = 0; shift < dense_.row; shift += width_) {
      for (std::size_t row = 0; row < width_; ++row) {
        for (std::size_t column = 0; column < width_; ++column) {
          visit(row, column, (shift + row) % dense_.group * dense_.row + shift + column);
        }
      }
    }
  }

  [[nodiscard]] Buffer<T> spread(const SmallMatrix& coefficients, std::size_t inputs,
                                 std::size_t outputs) const {
    const std::size_t square = dense_.group * dense_.row;
    Buffer<T> squares(inputs * outputs * square, T{0});
    for (std::size_t pair = 0; pair < inputs * outputs; ++pair) {
      for_each_place([&](std::size_t row, std::size_t column, std::size_t place) {
        squares[pair * square + place] = static_cast<T>(coefficients(
            as_index(pair / outputs * width_ + row), as_index(pair % outputs * width_ + column)));
      });
    }
    return squares;
  }

  [[nodiscard]] SmallMatrix collect(const std::vector<double>& sums, std::size_t panels) const {
    SmallMatrix products = SmallMatrix::Zero(as_index(panels * width_), as_index(width_));
    for (std::size_t panel = 0; panel < panels; ++panel) {
      for_each_place([&](std::size_t row, std::size_t column, std::size_t place) {
        products(as_index(panel * width_ + row), as_index(column)) +=
            sums[panel * dense_.group * dense_.row + place];
      });
    }
    Span<double> values(products.data(), as_size(products.size()));
    if (panels > 0) matrix_.comm().sum_each(values);
    return products;
  }

  const SparseMatrix& matrix_;
  PanelOperator<T> operator_;
  Kernels<T> kernels_;
  std::size_t width_;
  DenseShape dense_;
  std::size_t dense_rows_;
  double mean_mass_ = 0;
  double typical_mass_ = 0;
  std::vector<Buffer<T>> panels_;  ///< Each padded with zeros to whole dense rows.
};

}  // namespace

PanelList panel_range(std::size_t first, std::size_t last) {
  PanelList panels(last - first);
  std::iota(panels.begin(), panels.end(), first);
  return panels;
}

std::unique_ptr<Basis> Basis::create(const SparseMatrix& matrix, const OperatorTerms& terms,
                                     Precision precision, std::size_t width) {
  if (precision == Precision::single) return std::make_unique<PanelBasis<float>>(matrix, terms, width);
  return std::make_unique<PanelBasis<double>>(matrix, terms, width);
}

}  // namespace residua
