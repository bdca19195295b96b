#pragma once

#include <cstddef>
#include <memory>
#include <vector>

#include "core/random.hpp"
#include "linalg/chebyshev.hpp"
#include "linalg/operator_terms.hpp"
#include "linalg/panel.hpp"
#include "linalg/small_matrix.hpp"

namespace residua {

class SparseMatrix;

enum class Precision { single, full };

constexpr std::size_t bytes_of(Precision precision) {
  return precision == Precision::single ? sizeof(float) : sizeof(double);
}

/// Indexes of panels in a basis.
using PanelList = std::vector<std::size_t>;

/// The panels [first, last).
PanelList panel_range(std::size_t first, std::size_t last);

/// The long vectors of an eigensolve, with the operator that acts on them: a row of equally wide panels,
/// whose memory is taken when each is first used. Column c is in panel c / width. Everything above this class
/// works with small matrices of doubles, and is the same for both precisions.
///
/// Methods are collective, except those about sizes and single entries.
class Basis {
 public:
  /// Refers to `matrix` and to the low-rank term. Eigenvalues are in units of `unit()`.
  static std::unique_ptr<Basis> create(const SparseMatrix& matrix, const OperatorTerms& terms,
                                       Precision precision, std::size_t width);
  virtual ~Basis() = default;

  [[nodiscard]] virtual std::size_t width() const = 0;
  [[nodiscard]] virtual std::size_t local_rows() const = 0;
  [[nodiscard]] virtual double unit() const = 0;

  /// The row sum of S A S at the end of a random edge. The terms of a product can be this large even where
  /// they cancel.
  [[nodiscard]] virtual double typical_mass() const = 0;

  /// The relative error of rounding one entry.
  [[nodiscard]] virtual double rounding() const = 0;

  [[nodiscard]] virtual double entry(std::size_t row, std::size_t column) = 0;
  virtual void set_entry(std::size_t row, std::size_t column, double value) = 0;

  /// Panel `to` becomes filter(operator) times panel `from`.
  virtual void apply(const ChebyshevFilter& filter, std::size_t from, std::size_t to) = 0;

  /// The operator has `amount` v v' added to it, where v is a copy of the chosen panel's first column.
  virtual void choose_lift(std::size_t panel) = 0;
  virtual void set_lift(double amount) = 0;

  /// In one pass over memory: `outputs` become `inputs` times `coefficients`, and may be among the inputs;
  /// then the inner products of the `measured` panels with the last of them are returned. Either half may be
  /// empty.
  virtual SmallMatrix transform(const PanelList& inputs, const SmallMatrix& coefficients,
                                const PanelList& outputs, const PanelList& measured) = 0;

  SmallMatrix inner_products(const PanelList& measured) { return transform({}, {}, {}, measured); }

  /// Column c of the panel becomes kept[c] times itself plus a random vector of length about added[c]. The
  /// vector follows from the key and the vertices' ids. It leans towards heavy rows, where the eigenvectors
  /// of large eigenvalues must have weight; no row gets more than `most_lean` times the least.
  virtual void add_noise(std::size_t panel, const SmallVector& kept, const SmallVector& added, RandomKey key,
                         double most_lean) = 0;

  /// Sets the first `panels` panels to the vectors, which are by owned vertex, and to zero beyond them.
  /// Vectors that outnumber the columns wrap round and are summed.
  virtual void load(const Vectors& vectors, std::size_t panels) = 0;

  virtual void swap_panels(std::size_t first, std::size_t second) = 0;

  /// Frees the panels from this one on.
  virtual void truncate(std::size_t panels) = 0;

  /// The given columns by owned vertex. Each `kInactive` among them stands for a new unit vector on a row of
  /// the operator that is all zero.
  virtual Vectors extract(const std::vector<std::size_t>& columns) = 0;
  static constexpr std::size_t kInactive = ~std::size_t{0};
};

}  // namespace residua
