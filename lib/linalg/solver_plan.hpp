#pragma once

#include <cstddef>
#include <cstdint>

#include "linalg/basis.hpp"

namespace residua {

/// The facts about an eigenproblem that its plan depends on. They are the same on every rank.
struct ProblemShape {
  std::uint64_t rows = 0;  ///< Active ones.
  std::uint64_t nonzeros = 0;
  std::size_t count = 0;
  double tolerance = 0;
  Precision precision = Precision::single;
  /// The block has a column for every pair wanted and some to spare. An eigenvalue of high multiplicity needs
  /// that: a block finds at most as many copies as it has columns.
  bool whole_block = false;
};

/// The sizes of a Krylov-Schur solve.
struct SolverPlan {
  std::size_t width;         ///< The vectors in a panel.
  std::size_t block_panels;  ///< The panels in a block.
  std::size_t kept_panels;   ///< Those that a restart keeps.
  std::size_t most_panels;   ///< Those in a full basis, without the residual block.
  double step_cost;          ///< Of orthogonalising a block, in products of a block.

  double review_cost;  ///< Of finding the Ritz pairs, likewise.

  [[nodiscard]] std::size_t block_columns() const { return block_panels * width; }
  [[nodiscard]] std::size_t panels_for(std::size_t columns) const { return divide_up(columns, width); }
};

SolverPlan plan_solve(const ProblemShape& shape);

std::size_t panel_width_for(std::size_t count, Precision precision, bool whole_block);

/// Single precision, unless the tolerance is beyond it.
Precision precision_for(double tolerance);

}  // namespace residua
