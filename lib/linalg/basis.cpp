#include "linalg/basis.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "linalg/dense_pass.hpp"
#include "linalg/panel_operator.hpp"

namespace residua {
namespace {

// Panels start at different offsets from their pages, or a pass over many would use few of the caches' sets.
constexpr std::size_t kStaggerBytes = 5 * 64;
constexpr std::size_t kStaggers = 64;

template <class T>
class PanelBasis final : public Basis {
 public:
  PanelBasis(const SparseMatrix& matrix, const OperatorTerms& terms, std::size_t width)
      : matrix_(matrix),
        operator_(matrix, terms, width),
        width_(width),
        entries_(divide_up(operator_.rows() * width, DensePass<T>::kEntryMultiple) *
                 DensePass<T>::kEntryMultiple) {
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
    SmallMatrix products = SmallMatrix::Zero(as_index(measured.size() * width_), as_index(width_));
    DensePass<T> pass{width_, entries_, {}, {}, {}, coefficients.data(), products.data()};
    for (const std::size_t panel : inputs) pass.inputs.push_back(data(panel));
    for (const std::size_t panel : outputs) pass.outputs.push_back(data(panel));
    for (const std::size_t panel : measured) pass.measured.push_back(data(panel));
    run_pass(pass);
    Span<double> sums(products.data(), as_size(products.size()));
    if (!measured.empty()) matrix_.comm().sum_each(sums);
    return products;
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
    std::swap(panels_[first], panels_[second]);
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
  struct Storage {
    Buffer<T> room;
    T* values;
  };

  T* data(std::size_t panel) {
    while (panel >= panels_.size()) {
      const std::size_t offset = panels_.size() % kStaggers * kStaggerBytes / sizeof(T);
      Storage& added = panels_.emplace_back(Storage{Buffer<T>(offset + entries_), nullptr});
      added.values = added.room.data() + offset;
      std::fill(added.values + local_rows() * width_, added.values + entries_, T{0});
    }
    return panels_[panel].values;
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
    std::vector<T*> columns;
    for (std::size_t column = 0; column < panels * width_; ++column) columns.push_back(first_of(column));
    matrix_.to_panel_order<From>(source.values, source.width, [&](std::size_t row, const From* values) {
      for (std::size_t column = 0; column < columns.size() && row < local_rows(); ++column) {
        double sum = 0;
        for (std::size_t from = column; from < source.width; from += columns.size()) sum += values[from];
        columns[column][row * width_] = static_cast<T>(sum);
      }
    });
  }

  const SparseMatrix& matrix_;
  PanelOperator<T> operator_;
  std::size_t width_;
  std::size_t entries_;  ///< In a panel, with its padding.
  double mean_mass_ = 0;
  double typical_mass_ = 0;
  std::vector<Storage> panels_;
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
