#pragma once

#include <AnasaziMultiVecTraits.hpp>
#include <Teuchos_SerialDenseMatrix.hpp>
#include <cstddef>
#include <ostream>
#include <stdexcept>
#include <vector>

namespace residua {

/// Anasazi's multivector: a run of columns in the Basis. It holds no values. Anasazi's scalar is always
/// double, whatever the panels store, so the projected matrix keeps full precision.
struct BasisColumns {
  std::ptrdiff_t length = 0;
  int first = 0;
  int count = 0;
};

/// For the parts of Anasazi's interfaces that serve only its own restarts and debugging output.
[[noreturn]] inline void outside_the_iteration() {
  throw std::logic_error("Anasazi asked for an operation that its Krylov iteration does not use");
}

}  // namespace residua

// NOLINTBEGIN(readability-identifier-naming, readability-named-parameter)
/// The iteration itself only takes views, and hands them to the operator and the orthogonalisation.
template <>
class Anasazi::MultiVecTraits<double, residua::BasisColumns> {
  using Columns = residua::BasisColumns;
  using Indexes = std::vector<int>;
  using Dense = Teuchos::SerialDenseMatrix<int, double>;

 public:
  static Teuchos::RCP<Columns> Clone(const Columns& like, int count) {
    return Teuchos::rcp(new Columns{like.length, 0, count});
  }
  static Teuchos::RCP<Columns> CloneViewNonConst(const Columns& of, const Indexes& run) {
    return Teuchos::rcp(new Columns{of.length, of.first + run.front(), static_cast<int>(run.size())});
  }
  static Teuchos::RCP<const Columns> CloneView(const Columns& of, const Indexes& run) {
    return CloneViewNonConst(of, run);
  }
  static std::ptrdiff_t GetGlobalLength(const Columns& columns) { return columns.length; }
  static int GetNumberVecs(const Columns& columns) { return columns.count; }

  static Teuchos::RCP<Columns> CloneCopy(const Columns&, const Indexes&) { residua::outside_the_iteration(); }
  static void SetBlock(const Columns&, const Indexes&, Columns&) { residua::outside_the_iteration(); }
  static void MvRandom(Columns&) { residua::outside_the_iteration(); }
  static void MvScale(Columns&, double) { residua::outside_the_iteration(); }
  static void MvNorm(const Columns&, std::vector<double>&) { residua::outside_the_iteration(); }
  static void MvPrint(const Columns&, std::ostream&) { residua::outside_the_iteration(); }
  static void MvAddMv(double, const Columns&, double, const Columns&, Columns&) {
    residua::outside_the_iteration();
  }
  static void MvTimesMatAddMv(double, const Columns&, const Dense&, double, Columns&) {
    residua::outside_the_iteration();
  }
};
// NOLINTEND(readability-identifier-naming, readability-named-parameter)
