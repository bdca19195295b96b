#include "linalg/krylov_iteration.hpp"

#include <AnasaziBasicEigenproblem.hpp>
#include <AnasaziBasicOutputManager.hpp>
#include <AnasaziBasicSort.hpp>
#include <AnasaziBlockKrylovSchur.hpp>
#include <AnasaziStatusTest.hpp>
#include <algorithm>
#include <limits>

#include "core/ids.hpp"
#include "linalg/anasazi_columns.hpp"
#include "linalg/orthonormalize.hpp"

namespace residua {
namespace {

using Dense = Teuchos::SerialDenseMatrix<int, double>;

auto eigen_view(const Dense& matrix, Eigen::Index rows, Eigen::Index columns) {
  return Eigen::Map<SmallMatrix, 0, Eigen::OuterStride<>>(matrix.values(), rows, columns,
                                                          Eigen::OuterStride<>(matrix.stride()));
}

PanelList panels_of(const Basis& basis, const BasisColumns& columns) {
  return panel_range(as_size(columns.first) / basis.width(),
                     as_size(columns.first + columns.count) / basis.width());
}

struct FilteredOperator {
  Basis* basis;
  ChebyshevFilter filter;
};

}  // namespace
}  // namespace residua

template <>
class Anasazi::OperatorTraits<double, residua::BasisColumns, residua::FilteredOperator> {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming)
  static void Apply(const residua::FilteredOperator& op, const residua::BasisColumns& in,
                    residua::BasisColumns& out) {
    const residua::PanelList from = residua::panels_of(*op.basis, in);
    const residua::PanelList to = residua::panels_of(*op.basis, out);
    for (std::size_t index = 0; index < from.size(); ++index)
      op.basis->apply(op.filter, from[index], to[index]);
  }
};

namespace residua {
namespace {

using Iteration = Anasazi::BlockKrylovSchur<double, BasisColumns, FilteredOperator>;

// NOLINTBEGIN(readability-named-parameter, performance-unnecessary-value-param)
/// Anasazi's own managers make a pass over memory for each small step, and throw or mislead on lost rank.
class FusedOrthoManager final : public Anasazi::OrthoManager<double, BasisColumns> {
  using Bases = Teuchos::Array<Teuchos::RCP<const BasisColumns>>;
  using Coordinates = Teuchos::Array<Teuchos::RCP<Dense>>;

 public:
  FusedOrthoManager(Basis& basis, Drift& drift, RandomKey refills)
      : basis_(basis), drift_(drift), refills_(refills) {}

  /// Returns the block's coordinates in the basis up to its own end. A block of several panels is there for
  /// a hard problem, and is measured against everything.
  SmallMatrix orthonormalize_block(const BasisColumns& block) const {
    const PanelList panels = panels_of(basis_, block);
    const Eigen::Index width = as_index(basis_.width());
    SmallMatrix coordinates = SmallMatrix::Zero(block.first + block.count, block.count);
    for (const std::size_t panel : panels) {
      coordinates.block(0, as_index(panel) * width - block.first, as_index(panel + 1) * width, width) =
          orthonormalize(basis_, panel, drift_, panels.size() == 1, refills_.branch(calls_++));
    }
    return coordinates;
  }

  int projectAndNormalize(BasisColumns& block, Bases, Coordinates earlier,
                          Teuchos::RCP<Dense> own) const override {
    const SmallMatrix coordinates = orthonormalize_block(block);
    eigen_view(*earlier[0], block.first, block.count) = coordinates.topRows(block.first);
    eigen_view(*own, block.count, block.count) = coordinates.bottomRows(block.count);
    return block.count;
  }

  int normalize(BasisColumns&, Teuchos::RCP<Dense>) const override { outside_the_iteration(); }
  void project(BasisColumns&, Bases, Coordinates) const override { outside_the_iteration(); }
  void innerProd(const BasisColumns&, const BasisColumns&, Dense&) const override { outside_the_iteration(); }
  void norm(const BasisColumns&, std::vector<double>&) const override { outside_the_iteration(); }
  double orthonormError(const BasisColumns&) const override { outside_the_iteration(); }
  double orthogError(const BasisColumns&, const BasisColumns&) const override { outside_the_iteration(); }

 private:
  Basis& basis_;
  Drift& drift_;
  RandomKey refills_;
  mutable std::uint64_t calls_ = 0;
};

/// Asks a function whether to stop.
class CallbackTest final : public Anasazi::StatusTest<double, BasisColumns, FilteredOperator> {
 public:
  void ask(std::function<bool()> stop) { stop_ = std::move(stop); }

  Anasazi::TestStatus checkStatus(Anasazi::Eigensolver<double, BasisColumns, FilteredOperator>*) override {
    return status_ = stop_() ? Anasazi::Passed : Anasazi::Failed;
  }
  [[nodiscard]] Anasazi::TestStatus getStatus() const override { return status_; }
  [[nodiscard]] std::vector<int> whichVecs() const override { return {}; }
  [[nodiscard]] int howMany() const override { return 0; }
  void reset() override { clearStatus(); }
  void clearStatus() override { status_ = Anasazi::Undefined; }
  std::ostream& print(std::ostream& out, int) const override { return out; }

 private:
  std::function<bool()> stop_;
  Anasazi::TestStatus status_ = Anasazi::Undefined;
};
// NOLINTEND(readability-named-parameter, performance-unnecessary-value-param)

}  // namespace

struct KrylovIteration::Solver {
  BasisColumns first_block;
  FilteredOperator op;
  FusedOrthoManager ortho;
  CallbackTest test;
  std::unique_ptr<Iteration> iteration;
};

KrylovIteration::KrylovIteration(Basis& basis, Sizes sizes, Drift& drift, RandomKey refills)
    : solver_(new Solver{
          {narrow<std::ptrdiff_t>(sizes.length), 0, narrow<int>(sizes.block_panels * basis.width())},
          {&basis, {}},
          {basis, drift, refills},
          {},
          nullptr}) {
  using Teuchos::rcp;
  using Teuchos::rcpFromRef;
  const auto problem = rcp(new Anasazi::BasicEigenproblem<double, BasisColumns, FilteredOperator>(
      rcpFromRef(solver_->op), rcpFromRef(solver_->first_block)));
  problem->setHermitian(true);
  problem->setNEV(1);
  problem->setProblem();
  Teuchos::ParameterList parameters;
  parameters.set("Block Size", solver_->first_block.count);
  parameters.set("Num Blocks", narrow<int>(sizes.most_panels / sizes.block_panels));
  // Anasazi takes Ritz pairs from a general Schur form, where rounding turns repeated eigenvalues into
  // complex pairs and the vectors come out wrong. The caller takes them from H with a symmetric solver
  // instead.
  parameters.set("Step Size", std::numeric_limits<int>::max());
  solver_->iteration = std::make_unique<Iteration>(
      problem, rcp(new Anasazi::BasicSort<double>("LR")), rcp(new Anasazi::BasicOutputManager<double>()),
      rcpFromRef(solver_->test), rcpFromRef(solver_->ortho), parameters);
}

KrylovIteration::~KrylovIteration() = default;

SmallMatrix KrylovIteration::begin() {
  return solver_->ortho.orthonormalize_block(solver_->first_block).leftCols(0);
}

void KrylovIteration::extend(SmallMatrix& projected, const ChebyshevFilter& filter,
                             const std::function<bool(const SmallMatrix&)>& stop) {
  Iteration& iteration = *solver_->iteration;
  Anasazi::BlockKrylovSchurState<double, BasisColumns> state = iteration.getState();
  state.curDim = narrow<int>(projected.cols());
  const int rows = narrow<int>(projected.rows());
  state.H = Teuchos::rcp(new Dense(Teuchos::View, projected.data(), rows, rows, state.curDim));
  iteration.initialize(state);
  solver_->op.filter = filter;

  solver_->test.ask([&] {
    const int columns = iteration.getCurSubspaceDim();
    if (columns == state.curDim) return false;
    projected = eigen_view(*iteration.getState().H, columns + iteration.getBlockSize(), columns);
    return stop(projected);
  });
  iteration.iterate();
}

}  // namespace residua
